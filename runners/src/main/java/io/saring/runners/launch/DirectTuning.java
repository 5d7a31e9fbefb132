package io.saring.runners.launch;

import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.PTransformMatcher;
import org.apache.beam.sdk.runners.PTransformOverride;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.util.construction.PTransformMatchers;
import org.apache.beam.sdk.util.construction.PTransformReplacements;
import org.apache.beam.sdk.util.construction.SingleInputOutputOverrideFactory;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * Takes out the shuffles of FileIO that give each file a bundle of its own, on which the
 * DirectRunner spends milliseconds. Reshuffles guard against retries, which it never makes, and
 * grouping by destination has nothing to gather, since each file is one element.
 */
final class DirectTuning {
  private DirectTuning() {}

  static void dropShuffles(Pipeline pipeline) {
    PTransformMatcher spill =
        step ->
            step.getTransform() instanceof GroupByKey
                && step.getFullName().endsWith("/GroupUnwritten");
    pipeline.replaceAll(
        List.of(
            PTransformOverride.of(
                PTransformMatchers.classEqualTo(Reshuffle.ViaRandomKey.class),
                new Replacement<>(new Identity<>())),
            PTransformOverride.of(spill, new Replacement<>(new GroupsOfOne<>()))));
  }

  private static final class Replacement<I, O>
      extends SingleInputOutputOverrideFactory<
          PCollection<I>, PCollection<O>, PTransform<PCollection<I>, PCollection<O>>> {
    private final PTransform<PCollection<I>, PCollection<O>> substitute;

    Replacement(PTransform<PCollection<I>, PCollection<O>> substitute) {
      this.substitute = substitute;
    }

    @Override
    public PTransformReplacement<PCollection<I>, PCollection<O>> getReplacementTransform(
        AppliedPTransform<
                PCollection<I>, PCollection<O>, PTransform<PCollection<I>, PCollection<O>>>
            step) {
      return PTransformReplacement.of(
          PTransformReplacements.getSingletonMainInput(step), substitute);
    }
  }

  private static final class Identity<T> extends PTransform<PCollection<T>, PCollection<T>> {
    @Override
    public PCollection<T> expand(PCollection<T> input) {
      return PCollectionList.of(input).apply(Flatten.pCollections());
    }
  }

  private static final class GroupsOfOne<K, V>
      extends PTransform<PCollection<KV<K, V>>, PCollection<KV<K, Iterable<V>>>> {
    @Override
    public PCollection<KV<K, Iterable<V>>> expand(PCollection<KV<K, V>> input) {
      KvCoder<K, V> coder = (KvCoder<K, V>) input.getCoder();
      return input
          .apply(ParDo.of(new WrapFn<K, V>()))
          .setCoder(KvCoder.of(coder.getKeyCoder(), IterableCoder.of(coder.getValueCoder())));
    }
  }

  static final class WrapFn<K, V> extends DoFn<KV<K, V>, KV<K, Iterable<V>>> {
    @ProcessElement
    public void process(@Element KV<K, V> pair, OutputReceiver<KV<K, Iterable<V>>> groups) {
      groups.output(KV.of(pair.getKey(), List.of(pair.getValue())));
    }
  }
}

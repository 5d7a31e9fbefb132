package io.saring.runners.launch;

import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.PTransformOverride;
import org.apache.beam.sdk.runners.PTransformOverrideFactory;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.util.construction.PTransformMatchers;
import org.apache.beam.sdk.util.construction.PTransformReplacements;
import org.apache.beam.sdk.util.construction.SingleInputOutputOverrideFactory;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * FileIO reshuffles the name of every file, to guard against retries. The DirectRunner never
 * retries, and spends milliseconds on each name, so those steps are taken out for it.
 */
final class DirectTuning {
  private DirectTuning() {}

  static void dropReshuffles(Pipeline pipeline) {
    pipeline.replaceAll(
        List.of(
            PTransformOverride.of(
                PTransformMatchers.classEqualTo(Reshuffle.ViaRandomKey.class),
                new PassThrough<>())));
  }

  private static final class PassThrough<T>
      extends SingleInputOutputOverrideFactory<
          PCollection<T>, PCollection<T>, Reshuffle.ViaRandomKey<T>> {
    @Override
    public PTransformOverrideFactory.PTransformReplacement<PCollection<T>, PCollection<T>>
        getReplacementTransform(
            AppliedPTransform<PCollection<T>, PCollection<T>, Reshuffle.ViaRandomKey<T>>
                reshuffle) {
      return PTransformOverrideFactory.PTransformReplacement.of(
          PTransformReplacements.getSingletonMainInput(reshuffle), new Identity<>());
    }
  }

  private static final class Identity<T> extends PTransform<PCollection<T>, PCollection<T>> {
    @Override
    public PCollection<T> expand(PCollection<T> input) {
      return PCollectionList.of(input).apply(Flatten.pCollections());
    }
  }
}

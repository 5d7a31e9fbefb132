package io.saring.transforms.stage;

import io.saring.transforms.store.Staging;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PDone;
import org.jspecify.annotations.Nullable;

/**
 * Writes each file into staging, at the place for its key: zone, partition folders and name. Beam's
 * shard numbers play no part, because two bundles can be given the same one.
 */
public final class WritePartitions extends PTransform<PCollectionList<StagedFile>, PDone> {

  private final Staging staging;

  public WritePartitions(Staging staging) {
    this.staging = staging;
  }

  @Override
  public PDone expand(PCollectionList<StagedFile> files) {
    files
        .apply("Gather", Flatten.pCollections())
        .apply(
            "Write",
            FileIO.<String, StagedFile>writeDynamic()
                .by(file -> file.key)
                .withDestinationCoder(StringUtf8Coder.of())
                .via(new WholeFile())
                .to(staging.store().location(staging.folder()))
                .withTempDirectory(staging.store().location(staging.scratch("temp")))
                .withNaming(
                    key -> (window, pane, shards, shard, compression) -> Staging.name(key)));
    return PDone.in(files.getPipeline());
  }

  private static final class WholeFile implements FileIO.Sink<StagedFile> {
    private transient @Nullable WritableByteChannel channel;

    @Override
    public void open(WritableByteChannel opened) {
      channel = opened;
    }

    @Override
    public void write(StagedFile file) throws IOException {
      // A key has one content, so a second element is a replay of the first.
      if (channel != null) {
        Channels.newOutputStream(channel).write(file.bytes);
        channel = null;
      }
    }

    @Override
    public void flush() {}
  }
}

package io.saring.pipeline.run;

/** Hears how far a run is, in bytes of input. Its methods are called from any thread. */
public interface Progress {
  Progress SILENT =
      new Progress() {
        @Override
        public void expect(long moreBytes) {}

        @Override
        public void advance(long bytes) {}
      };

  void expect(long moreBytes);

  void advance(long bytes);
}

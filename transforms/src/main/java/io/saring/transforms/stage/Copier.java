package io.saring.transforms.stage;

import io.saring.transforms.format.RawObject;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.source.Fetch;
import io.saring.transforms.source.Notice;
import io.saring.transforms.store.Checksums;
import io.saring.transforms.store.IoErrors;
import io.saring.transforms.store.Staging;
import io.saring.transforms.store.Store;
import io.saring.transforms.store.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Lands one file. A source that fails gives a notice; a lake that fails, an exception. */
record Copier(Staging staging, Fetch fetch) {
  Landing land() throws IOException {
    Stored file = fetch.file();
    Store store = staging.store();
    String copy = fetch.inPlace() ? fetch.raw() : staging.key(fetch.raw());
    String sha256;
    try (InputStream from =
            new RawObject(fetch.from(), file.key(), fetch.path(), file.size()).open();
        OutputStream to = fetch.inPlace() ? OutputStream.nullOutputStream() : store.create(copy)) {
      sha256 = Checksums.copy(from, file.size(), to);
    } catch (UncheckedIOException e) {
      return e.getCause() instanceof NoSuchFileException
          ? notice(Notice.Level.WAITING, "it vanished before it could be copied")
          : notice(Notice.Level.FAILED, "it could not be read: " + IoErrors.describe(e));
    }
    if (!fetch.from().stat(file.key()).equals(Optional.of(file))) {
      return notice(Notice.Level.WAITING, "it changed while it was copied");
    }
    if (fetch.known().contains(sha256)) {
      return new Landing(
          fetch.id(), fetch.path(), file.stamp(), sha256, null, fetch.inPlace(), null);
    }
    Stored stored =
        store.stat(copy).orElseThrow(() -> new NoSuchFileException(store.location(copy)));
    Delivery delivery =
        new Delivery(
            fetch.id(),
            fetch.path(),
            fetch.date(),
            fetch.raw(),
            file.size(),
            sha256,
            fetch.at(),
            stored.modified());
    return new Landing(
        fetch.id(), fetch.path(), file.stamp(), sha256, delivery, fetch.inPlace(), null);
  }

  private Landing notice(Notice.Level level, String reason) {
    return new Landing(
        fetch.id(),
        fetch.path(),
        fetch.file().stamp(),
        null,
        null,
        false,
        new Notice(fetch.path(), level, reason));
  }
}

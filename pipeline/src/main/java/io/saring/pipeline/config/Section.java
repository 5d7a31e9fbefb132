package io.saring.pipeline.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A map of settings with known keys. */
record Section(Setting self, Map<String, Setting> members) {
  Optional<Setting> find(String key) {
    return Optional.ofNullable(members.get(key));
  }

  /** A setting that is there and not null. */
  Optional<Setting> given(String key) {
    return find(key).filter(setting -> !setting.isNull());
  }

  /** The items of an optional list. */
  List<Setting> itemsOf(String key) {
    return given(key).map(Setting::items).orElse(List.of());
  }

  Setting get(String key) {
    return find(key).orElseThrow(() -> self.error(self.name() + " needs \"" + key + "\"."));
  }

  boolean flag(String key, boolean otherwise) {
    return find(key).map(Setting::flag).orElse(otherwise);
  }

  /** The members of an optional map. */
  List<Setting> membersOf(String key) {
    return find(key).map(Setting::members).orElse(List.of());
  }
}

package io.saring.schemas.check;

import org.jspecify.annotations.Nullable;

/** Why a row is quarantined: its first failure by rule and column, and all of them in words. */
public record Reject(int row, String rule, @Nullable String column, String reason) {}

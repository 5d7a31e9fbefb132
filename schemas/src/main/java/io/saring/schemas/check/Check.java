package io.saring.schemas.check;

import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One way to fail, with the rows of a block that did. Reasons are worded only when asked for. */
record Check(String rule, @Nullable String column, BitSet failed, IntFunction<String> reason) {}

package io.saring.schemas.check;

import io.saring.schemas.block.Block;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A block after validation. Each row is in exactly one partition, or rejected, or skipped.
 *
 * @param withKey the rows whose key is known, whatever else is wrong with them
 * @param folderOf the folder that a row has, or would have had if it had been accepted
 */
public record Checked(
    Block stored,
    List<Partition> accepted,
    List<Reject> rejects,
    BitSet skipped,
    BitSet withKey,
    IntFunction<String> folderOf) {}

package io.saring.schemas.check;

import io.saring.schemas.block.Block;
import java.util.BitSet;
import java.util.List;

/** A block after validation. Each row is in exactly one partition, or rejected, or skipped. */
public record Checked(
    Block stored, List<Partition> accepted, List<Reject> rejects, BitSet skipped) {}

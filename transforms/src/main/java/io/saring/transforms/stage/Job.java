package io.saring.transforms.stage;

import io.saring.schemas.contract.Contract;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.store.Staging;
import java.io.Serializable;

/**
 * What every worker needs to know.
 *
 * @param commit the number of the commit that will publish the files, which keeps their names apart
 *     from those that they replace
 * @param sliceBytes about how much input makes one slice
 * @param loadBytes about how much input a worker takes at a time
 */
public record Job(
    Staging staging,
    Contract contract,
    ReadOptions options,
    long commit,
    long sliceBytes,
    long loadBytes)
    implements Serializable {}

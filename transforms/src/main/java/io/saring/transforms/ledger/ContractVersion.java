package io.saring.transforms.ledger;

/**
 * The contract under which a table is written. Versions count from 1.
 *
 * @param rules the fingerprint of the settings that decide what becomes of a record
 */
public record ContractVersion(int number, Shape shape, String rules) {}

package dev.roost.directory.plain;

/** What makes an unsigned registration unique. The empty sector is none. */
public record EndpointName(String endpoint, String sector) {}

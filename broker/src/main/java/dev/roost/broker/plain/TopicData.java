package dev.roost.broker.plain;

/** What was last published to a topic. */
public record TopicData(int contentFormat, byte[] bytes) {}

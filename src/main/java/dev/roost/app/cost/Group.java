package dev.roost.app.cost;

import java.util.List;

/** Choices under one heading. */
record Group(String heading, List<Choice> choices) {}

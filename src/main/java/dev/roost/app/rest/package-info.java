/** The operators' HTTP API, on Micronaut. */
@NullMarked
package dev.roost.app.rest;

import org.jspecify.annotations.NullMarked;

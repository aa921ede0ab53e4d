/** Conditional observe (draft-ietf-core-conditional-attributes). */
@NullMarked
package dev.roost.broker.condition;

import org.jspecify.annotations.NullMarked;

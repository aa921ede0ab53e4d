/** What installers hand in and take out: spreadsheets of devices, and labels. */
@NullMarked
package dev.roost.app.provisioning;

import org.jspecify.annotations.NullMarked;

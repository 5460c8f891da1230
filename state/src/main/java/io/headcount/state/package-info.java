/** Sets of 64-bit ids, their algebra and their byte formats. */
package io.headcount.state;

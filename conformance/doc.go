// Package conformance has only tests. They hold the predictions for IR to the real
// compiler, live and from recorded answers, and check what must be true of any layout.
package conformance

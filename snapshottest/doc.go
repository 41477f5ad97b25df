// Package snapshottest records what every face shows for a dozen inputs, so that a change which users
// would see shows in review. It holds presentation only: package conformance holds the figures to llc.
//
//	go test ./snapshottest -update
//
// rewrites the snapshots.
package snapshottest

//go:build !linux

package worker

// limitMemory does nothing, because macOS does not enforce a limit on a process's address space.
func limitMemory(int) error { return nil }

package testbed

import "syscall"

// A test that times out or is interrupted runs no cleanup, so the kernel ends its programs.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

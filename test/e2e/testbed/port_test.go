package testbed

import (
	"net"
	"os/exec"
	"sync"
	"testing"
)

// A program that another test is starting holds a copy of every open socket
// until it runs, so looking at a port must not leave one for it to copy.
func TestAFreePortIsFreeWhileProgramsStart(t *testing.T) {
	done := make(chan struct{})
	var starters sync.WaitGroup
	defer starters.Wait()
	defer close(done)
	for range 4 {
		starters.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
				}
				if err := exec.Command("true").Run(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}

	// Fewer than there are, since this test's own listeners are copied too.
	for range portCount / 4 {
		listener, err := net.Listen("tcp", freePort(t).address())
		must(t, err)
		must(t, listener.Close())
	}
}

func TestAPortInUseIsNotFree(t *testing.T) {
	p := freePort(t)
	listener, err := net.Listen("tcp", p.address())
	must(t, err)
	defer listener.Close()
	if p.free() {
		t.Errorf("port %s has a listener, and counts as free", p)
	}
}

package testbed

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"syscall"
	"testing"
)

// Ports come from below the range that the system gives to outgoing connections,
// one of which could otherwise take a port before its program listens there.
const firstPort, portCount = 15000, 15000

var ports = struct {
	sync.Mutex
	next int
}{next: rand.IntN(portCount)}

// port is a TCP port on the loopback address.
type port int

func (p port) String() string  { return strconv.Itoa(int(p)) }
func (p port) address() string { return "127.0.0.1:" + p.String() }
func (p port) httpURL() string { return "http://" + p.address() }

func (p port) dial() error { return dial("tcp", p.address()) }

func dial(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// free tries the port in a way that no child process can prolong, as one would
// with a listener that it inherited while starting. The lock keeps most children
// out. Go starts one on Linux without it, and there a socket that allows reuse
// and does not listen is in nobody's way.
func (p port) free() bool {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return false
	}
	return errors.Join(
		syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1),
		syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: int(p)}),
		syscall.Close(socket),
	) == nil
}

// freePort reserves a port and the one after it, which Vault takes unasked.
func freePort(t testing.TB) port {
	t.Helper()
	ports.Lock()
	defer ports.Unlock()
	for range portCount / 2 {
		ports.next = (ports.next + 2) % portCount
		if p := port(firstPort + ports.next); p.free() && (p + 1).free() {
			return p
		}
	}
	t.Fatal("no free port")
	return 0
}

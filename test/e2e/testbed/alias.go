package testbed

import (
	"io"
	"net"
	"strings"
	"testing"
)

// Alias returns a new loopback URL for the cluster. Argo CD tells clusters
// apart by URL, so one API server can stand for as many as a test needs.
func (c *Cluster) Alias(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", freePort(t).address())
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go forward(client, strings.TrimPrefix(c.URL, "https://"))
		}
	}()
	return "https://" + listener.Addr().String()
}

// forward copies bytes both ways. The client sees any failure as a closed connection.
func forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

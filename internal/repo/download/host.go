package download

// host is what a run has learned about one server.
type host struct {
	throttle throttle
	breaker  breaker
}

func (c *Cache) host(of address) *host {
	name := of.hostPort()
	return c.hosts.Get(name, func() *host {
		return &host{
			throttle: throttle{host: name, clock: c.clock, turn: make(chan struct{}, 1)},
			breaker:  breaker{host: name, timeouts: map[string]int{}, paths: map[string]bool{}},
		}
	})
}

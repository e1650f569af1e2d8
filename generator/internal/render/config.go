package render

import "github.com/argocd-roster/roster/generator/fleet"

// configTemplate is the template for the Secret's config key, or "" where Argo CD needs none.
func configTemplate(fetched *fetches, c fleet.Connection) string {
	s := script{fetches: fetched}
	if c.Auth.Config != nil {
		return s.finish(s.storedConfig(c.Auth.Config))
	}
	config := s.config(c)
	if len(config) == 0 {
		return ""
	}
	return s.printJSON(config)
}

// config builds Argo CD's cluster config from what the roster states.
func (s *script) config(c fleet.Connection) dict {
	return dict{}.
		with("bearerToken", s.value("token", c.Auth.Token)).
		with("disableCompression", flag(c.DisableCompression)).
		with("proxyUrl", s.value("proxyUrl", c.ProxyURL)).
		with("tlsClientConfig", dict{}.
			with("caData", s.pem("ca", certificate, c.TLS.CA)).
			with("insecure", flag(c.TLS.Insecure)).
			with("serverName", s.value("serverName", c.TLS.ServerName)))
}

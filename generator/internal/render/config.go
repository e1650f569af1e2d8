package render

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
)

// configTemplate returns the template for the Secret's config key, or "" if Argo CD needs no config.
func configTemplate(fetched *fetches, c fleet.Connection) string {
	s := script{fetches: fetched}
	if c.Auth.Config != nil {
		fetched.operand("config", c.Auth.Config) // the first fetch, so it has the key that the template reads
		return wholeConfig()
	}
	config := s.config(c)
	if fromRoster, ok := config.(dict); ok && len(fromRoster) == 0 {
		return ""
	}
	return s.printJSON(config)
}

// wholeConfig is the same for every cluster, and long, so a fleet shares one copy.
var wholeConfig = sync.OnceValue(func() string {
	s := script{fetches: new(fetches)}
	return s.finish(s.storedConfig(new(fleet.Reference)))
})

// config builds Argo CD's cluster config. Fields in the roster override those in a kubeconfig.
func (s *script) config(c fleet.Connection) term {
	if c.Auth.Kubeconfig == nil {
		return s.rosterConfig(c)
	}
	supplied := s.kubeconfigConfig(c)
	if fromRoster := s.rosterConfig(c); len(fromRoster) > 0 {
		return variable("(mergeOverwrite " + supplied.code() + " " + fromRoster.code() + ")")
	}
	return supplied
}

func (s *script) rosterConfig(c fleet.Connection) dict {
	return dict{}.
		with("awsAuthConfig", s.aws(c.Auth.AWS)).
		with("bearerToken", s.value("token", c.Auth.Token)).
		with("disableCompression", flag(c.DisableCompression)).
		with("execProviderConfig", s.exec(c.Auth.Exec)).
		with("password", s.password(c.Auth.Password)).
		with("proxyUrl", s.proxy(c.ProxyURL)).
		with("tlsClientConfig", dict{}.
			with("caData", s.pem("ca", certificate, c.TLS.CA)).
			with("certData", s.pem("cert", certificate, c.Auth.Cert)).
			with("insecure", flag(c.TLS.Insecure)).
			with("keyData", s.pem("key", privateKey, c.Auth.Key)).
			with("serverName", s.value("serverName", c.TLS.ServerName))).
		with("username", s.value("username", c.Auth.Username))
}

// password trims only line breaks, because spaces may be part of a password.
func (s *script) password(v fleet.Value) term { return s.trimmed("password", `trimAll "\r\n"`, v) }

func (s *script) aws(a *fleet.AWS) dict {
	if a == nil {
		return nil
	}
	return dict{}.
		with("clusterName", s.value("clusterName", a.ClusterName)).
		with("profile", s.value("profile", a.Profile)).
		with("roleARN", s.value("roleARN", a.RoleARN))
}

var identifier = regexp.MustCompile(`^\w{1,64}$`)

func (s *script) exec(e *fleet.Exec) dict {
	if e == nil {
		return nil
	}
	orEmpty := func(role string, v fleet.Value) term {
		if !v.IsSet() {
			return text("")
		}
		return s.value(role, v)
	}
	var args list
	for i, arg := range e.Args {
		args = append(args, orEmpty("arg"+strconv.Itoa(i), arg))
	}
	var env dict
	for i, name := range slices.Sorted(maps.Keys(e.Env)) {
		role := "env" + strconv.Itoa(i)
		if identifier.MatchString(name) {
			role = "env_" + name
		}
		env = append(env, pair{name, orEmpty(role, e.Env[name])})
	}
	return dict{}.
		with("apiVersion", text(e.APIVersion)).
		with("args", args).
		with("command", s.value("command", e.Command)).
		with("env", env).
		with("installHint", s.value("installHint", fleet.Value{Text: e.InstallHint})).
		with("provideClusterInfo", flag(e.ProvideClusterInfo))
}

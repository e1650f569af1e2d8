package render

import "github.com/argocd-roster/roster/generator/fleet"

// kubeconfigCluster adds the steps that look up the context and set $kubeconfig, $context and $cluster.
func (s *script) kubeconfigCluster(k *fleet.Kubeconfig) {
	if s.kubeconfig == k {
		return
	}
	s.kubeconfig = k
	s.step(`{{- $kubeconfig := %s }}`, s.fetches.operand("kubeconfig", &k.Reference))
	s.step(`{{- if not (contains ":" $kubeconfig) }}{{ $kubeconfig = nospace $kubeconfig | b64dec }}{{ end }}`)
	s.step(`{{- $kubeconfig = fromYaml $kubeconfig }}`)
	s.failUnless(`(kindIs "slice" (get $kubeconfig "contexts"))`,
		"kubeconfig in the secret store is not a kubeconfig with contexts")
	if k.Context == "" {
		s.named("context", `(get $kubeconfig "current-context")`,
			"kubeconfig has no current-context that exists; name a context in the roster")
	} else {
		s.named("context", text(k.Context).code(), "kubeconfig has no context "+k.Context)
	}
	s.named("cluster", `(get $context "cluster")`, "kubeconfig lacks the cluster of its context")
}

// named looks up an entry of the kubeconfig's contexts, clusters or users.
// It checks each type first, because the template engine's error for ranging over a string would print that string.
func (s *script) named(kind, name, missing string) {
	s.step(`{{- $%[1]s := "" }}{{ if kindIs "slice" (get $kubeconfig "%[1]ss") }}{{ range $kubeconfig.%[1]ss }}`+
		`{{ if and (kindIs "map" .) (eq (get . "name" | toString) (toString %[2]s)) }}{{ $%[1]s = get . "%[1]s" }}{{ end }}{{ end }}{{ end }}`, kind, name)
	s.failUnless(`(kindIs "map" $`+kind+`)`, missing)
}

// kubeconfigConfig converts the kubeconfig to Argo CD's config. It skips the fields that the roster sets.
func (s *script) kubeconfigConfig(c fleet.Connection) term {
	s.kubeconfigCluster(c.Auth.Kubeconfig)
	s.step(`{{- $tls := dict }}{{ $supplied := dict "tlsClientConfig" $tls }}`)
	s.copyText("$cluster", "tls-server-name", "$tls", "serverName")
	if !c.ProxyURL.IsSet() {
		s.step(`{{- with get $cluster "proxy-url" }}{{ $proxyUrl := toString . | trim }}`)
		s.checkProxy()
		s.step(`{{- $_ := set $supplied "proxyUrl" $proxyUrl }}{{ end }}`)
	}
	s.copyFlag("disable-compression", "$supplied", "disableCompression")
	if !c.TLS.CA.IsSet() && !c.TLS.Insecure {
		s.refuseFile("$cluster", "certificate-authority", "certificate-authority-data")
		s.copyPEM("$cluster", "certificate-authority-data", "caData", certificate)
		s.copyFlag("insecure-skip-tls-verify", "$tls", "insecure")
		s.failIf(`and (get $tls "insecure") (get $tls "caData")`,
			"kubeconfig has a certificate authority and also skips verification")
	}
	if len(c.Auth.Shapes) == 1 {
		s.kubeconfigUser()
	}
	return variable("$supplied")
}

func (s *script) kubeconfigUser() {
	s.named("user", `(get $context "user")`, "kubeconfig has no credential for the user of its context")
	s.failIf(`or (get $user "exec") (get $user "auth-provider")`,
		"kubeconfig's user needs a credential plugin; add aws, gcp, azure or exec beside kubeconfig in the roster")
	s.failIf(`get $user "as"`, "kubeconfig's user impersonates another, which Argo CD would ignore")
	s.refuseFile("$user", "tokenFile", "token")
	s.refuseFile("$user", "client-certificate", "client-certificate-data")
	s.refuseFile("$user", "client-key", "client-key-data")
	s.copyText("$user", "token", "$supplied", "bearerToken")
	s.failIf(`eq (get $supplied "bearerToken") "REDACTED"`,
		"kubeconfig's token is redacted; export it with kubectl config view --raw")
	// A kubeconfig may hold both, and Argo CD's client refuses a token beside a password.
	s.step(`{{- if not (get $supplied "bearerToken") }}`)
	s.copyText("$user", "username", "$supplied", "username")
	s.step(`{{- with get $user "password" }}{{ $_ := set $supplied "password" (toString .) }}{{ end }}{{ end }}`)
	s.copyPEM("$user", "client-certificate-data", "certData", certificate)
	s.copyPEM("$user", "client-key-data", "keyData", privateKey)
	s.failIf(`ne (hasKey $tls "certData") (hasKey $tls "keyData")`,
		"kubeconfig's user has only one of a client certificate and its key")
	s.failUnless(`(or (get $supplied "bearerToken") (get $supplied "password") (get $tls "keyData"))`,
		"kubeconfig has no credential for the user of its context")
}

func (s *script) refuseFile(from, file, embedded string) {
	s.failIf(`and (get `+from+` "`+file+`") (not (get `+from+` "`+embedded+`"))`,
		"kubeconfig needs a local file for "+file+"; store it with "+embedded)
}

func (s *script) copyText(from, key, to, field string) {
	s.step(`{{- with get %s %q }}{{ $_ := set %s %q (toString . | trim) }}{{ end }}`, from, key, to, field)
}

func (s *script) copyFlag(key, to, field string) {
	s.step(`{{- if eq (get $cluster %q | toString) "true" }}{{ $_ := set %s %q true }}{{ end }}`, key, to, field)
}

func (s *script) copyPEM(from, key, field, kind string) {
	s.step(`{{- with get %s %q }}{{ $%s := toString . }}`, from, key, field)
	s.checkPEM(field, kind)
	s.step(`{{- $_ := set $tls %[1]q $%[1]s }}{{ end }}`, field)
}

package render

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/eso"
)

// fetches are the references of one ExternalSecret. Each is fetched once: stores have quotas.
type fetches struct {
	prefix string // of the keys to come, where one object serves many clusters
	list   []fetch
}

type fetch struct {
	key string
	ref fleet.Reference
}

// operand returns the template expression that reads the reference. The key is named after its first use.
func (f *fetches) operand(role string, ref *fleet.Reference) string {
	i := slices.IndexFunc(f.list, func(earlier fetch) bool { return earlier.ref == *ref })
	if i < 0 {
		key := f.prefix + role
		for n := 2; slices.ContainsFunc(f.list, func(earlier fetch) bool { return earlier.key == key }); n++ {
			key = f.prefix + role + "_" + strconv.Itoa(n)
		}
		i, f.list = len(f.list), append(f.list, fetch{key, *ref})
	}
	key := f.list[i].key
	if strings.ContainsAny(key, "-.") || key[0] <= '9' {
		return `(index . "` + key + `")`
	}
	return "." + key
}

// script builds one ESO template: steps that read and check stored values, followed by one result.
// A step that fails leaves the last good Secret in place, and its message never holds a stored value.
type script struct {
	fetches *fetches
	steps   []string

	kubeconfig *fleet.Kubeconfig // the one that $kubeconfig, $context and $cluster hold
}

// step adds a line. The arguments must be template code. Quote a user's string with text.code first.
func (s *script) step(format string, args ...any) {
	s.steps = append(s.steps, fmt.Sprintf(format, args...))
}

func (s *script) failIf(condition, message string) {
	s.step(`{{- if %s }}{{ fail %q }}{{ end }}`, condition, message)
}

func (s *script) failUnless(operand, message string) { s.failIf("not "+operand, message) }

// finish ends the template with a pipeline.
func (s *script) finish(pipeline string) string {
	return strings.Join(append(s.steps, "{{- "+pipeline+" }}"), "\n")
}

// print returns a template that prints a string unchanged.
func (s *script) print(t term) string {
	if literal, ok := t.(text); ok || t == nil {
		return eso.Escape(string(literal))
	}
	return s.finish(t.code())
}

// printJSON returns a template that writes a value as JSON.
func (s *script) printJSON(t term) string {
	if len(s.steps) == 0 {
		return eso.Escape(t.json())
	}
	return s.finish("toJson " + t.code())
}

func escapeValues(literals map[string]string) map[string]string {
	for key, value := range literals {
		literals[key] = eso.Escape(value)
	}
	return literals
}

// value reads a string and trims the space around it. It returns nil for a value that is not set.
func (s *script) value(role string, v fleet.Value) term { return s.trimmed(role, "trim", v) }

func (s *script) trimmed(role, trim string, v fleet.Value) term {
	switch {
	case v.Ref != nil:
		s.step(`{{- $%s := %s %s }}`, role, trim, s.fetches.operand(role, v.Ref))
		s.failUnless("$"+role, role+" is empty in the secret store")
		return variable("$" + role)
	case v.Text != "":
		return text(v.Text)
	}
	return nil
}

func (s *script) server(c fleet.Connection) term {
	switch {
	case c.Server.Ref != nil:
		s.value("server", c.Server)
	case c.Server.Text == "" && c.Auth.Kubeconfig != nil:
		s.kubeconfigCluster(c.Auth.Kubeconfig)
		s.step(`{{- $server := get $cluster "server" | toString | trim }}`)
	default:
		return text(c.Server.Text)
	}
	s.failUnless("(regexMatch `^(?i:https?://[^/\\s\"]|arn:)[^\\s\"]*$` $server)",
		"server in the secret store is not a URL")
	s.step("{{- $server = regexReplaceAll `/+$` $server \"\" }}")
	return variable("$server")
}

func (s *script) proxy(v fleet.Value) term {
	proxy := s.value("proxyUrl", v)
	if v.Ref != nil {
		s.checkProxy()
	}
	return proxy
}

// checkProxy adds a step that fails unless $proxyUrl has a scheme that Argo CD supports.
func (s *script) checkProxy() {
	s.failUnless("(regexMatch `^(?i:https?|socks5)://\\S+$` $proxyUrl)",
		"proxyUrl in the secret store is not an http, https or socks5 URL")
}

// Patterns for the type in a PEM header.
const (
	certificate = `CERTIFICATE`
	privateKey  = `[A-Z ]*PRIVATE KEY`
)

// pem reads PEM, or base64 of PEM, and returns base64 of PEM as Argo CD and kubeconfigs want it.
func (s *script) pem(role, kind string, v fleet.Value) term {
	switch {
	case v.Ref != nil:
		s.step(`{{- $%s := %s }}`, role, s.fetches.operand(role, v.Ref))
		s.checkPEM(role, kind)
		return variable("$" + role)
	case v.Text != "":
		literal, _ := credential.Certificate(v.Text) // a rule has checked it
		return text(base64.StdEncoding.EncodeToString([]byte(literal)))
	}
	return nil
}

// checkPEM checks the variable named for the role, and leaves base64 of PEM in it.
func (s *script) checkPEM(role, kind string) {
	what := "certificate"
	if kind == privateKey {
		what = "private key"
	}
	s.step(`{{- if not (contains "-----BEGIN" $%[1]s) }}{{ $%[1]s = nospace $%[1]s | b64dec }}{{ end }}`, role)
	s.failUnless(fmt.Sprintf("(regexMatch `(?m)^-----BEGIN %[1]s-----\\r?\\n[A-Za-z0-9+/=\\s]+-----END %[1]s-----` (trim $%[2]s))", kind, role),
		role+" in the secret store is not a "+what+", in PEM or base64 of PEM")
	s.step(`{{- $%[1]s = print (trim $%[1]s) "\n" | b64enc }}`, role)
}

package resolve

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// authMethod describes one key under auth.
type authMethod struct {
	read         func(v *values, n *source.Node, into *fleet.Auth)
	secrets      []string // dotted paths below the key that must be references; "" is the key itself
	combinesWith []string // the other methods that a cluster may use at the same time
	canBeEmpty   bool     // whether it works without settings, as in gcp: {}
}

// authMethods lists every key under auth. Each also has an entry in the roster's schema.
var authMethods = map[string]authMethod{
	"aws":        {read: readAWS},
	"azure":      {read: readAzure, canBeEmpty: true},
	"basic":      {read: readBasic, secrets: []string{"", "password"}},
	"clientCert": {read: readClientCert, secrets: []string{"", "key"}, combinesWith: []string{"token"}},
	"config":     {read: readConfig, secrets: []string{""}},
	"exec":       {read: readExec},
	"gcp":        {read: readGCP, canBeEmpty: true},
	"token":      {read: readToken, secrets: []string{""}},
	"kubeconfig": {
		read:    readKubeconfig,
		secrets: []string{""},
		// The other method then supplies the credentials, and the kubeconfig only the server and its CA.
		combinesWith: []string{"token", "clientCert", "basic", "aws", "gcp", "azure", "exec"},
	},
}

func (v *values) auth(n *source.Node) fleet.Auth {
	var auth fleet.Auth
	if n == nil {
		return auth
	}
	for _, f := range n.Fields {
		method, known := authMethods[f.Key]
		if f.Value.Kind == source.Null && method.canBeEmpty {
			v.found.Add(finding.MissingField, f.Pos, "%q has no value, so no auth is configured", f.Key).
				Hint("write %s: {}", f.Key)
		}
		if !known || f.Value.Kind != source.Map {
			continue
		}
		for _, other := range auth.Shapes {
			if !canCombine(f.Key, other) {
				v.found.Add(finding.ConflictingAuth, f.Pos, "auth.%s cannot be combined with auth.%s", f.Key, other).
					Also(n.LocateKey(other)).
					Hint("keep one: Argo CD would use one of them and silently ignore the other")
			}
		}
		auth.Shapes = append(auth.Shapes, f.Key)
		method.read(v, f.Value, &auth)
	}
	slices.Sort(auth.Shapes)
	return auth
}

func canCombine(a, b string) bool {
	return slices.Contains(authMethods[a].combinesWith, b) || slices.Contains(authMethods[b].combinesWith, a)
}

func hasMethodThatCanBeEmpty(auth *source.Node) bool {
	return slices.ContainsFunc(auth.Fields, func(f source.Field) bool { return authMethods[f.Key].canBeEmpty })
}

func readAWS(v *values, n *source.Node, into *fleet.Auth) {
	into.AWS = &fleet.AWS{
		ClusterName: v.required(n, "clusterName"),
		RoleARN:     v.value(n.Get("roleARN")),
		Profile:     v.value(n.Get("profile")),
	}
}

func readAzure(v *values, n *source.Node, into *fleet.Auth) {
	into.Exec = argocd.CloudAuth("azure")
	into.Exec.Env = map[string]fleet.Value{argocd.AzureMethod: {Text: argocd.WorkloadIdentity}}
	for variable, key := range argocd.AzureSettings {
		if value := v.value(n.Get(key)); value.IsSet() {
			into.Exec.Env[variable] = value
		}
	}
}

func readBasic(v *values, n *source.Node, into *fleet.Auth) {
	into.Username = v.required(n, "username")
	into.Password = v.secret(n.Get("password"))
}

func readClientCert(v *values, n *source.Node, into *fleet.Auth) {
	into.Cert = v.required(n, "cert")
	into.Key = v.secret(n.Get("key"))
}

func readConfig(v *values, n *source.Node, into *fleet.Auth) { into.Config = v.reference(n) }

func readExec(v *values, n *source.Node, into *fleet.Auth) {
	into.Exec = &fleet.Exec{
		Command:     v.required(n, "command"),
		Env:         map[string]fleet.Value{},
		APIVersion:  n.Get("apiVersion").TextOr(argocd.AuthAPIVersion),
		InstallHint: n.Get("installHint").Text(),

		ProvideClusterInfo: n.Get("provideClusterInfo").Bool(),
	}
	previous := ""
	for _, arg := range n.Get("args").Elements() {
		if credential.Argument(previous, arg.Text()) {
			refuseCredential(arg, "a credential", v.found)
		}
		previous = arg.Text()
		into.Exec.Args = append(into.Exec.Args, fleet.Value{Text: arg.Text(), Ref: v.reference(arg)})
	}
	for _, f := range n.Get("env").Entries() {
		into.Exec.Env[f.Key] = fleet.Value{Text: f.Value.Text(), Ref: v.reference(f.Value)}
	}
}

func readGCP(_ *values, _ *source.Node, into *fleet.Auth) { into.Exec = argocd.CloudAuth("gcp") }

func readKubeconfig(v *values, n *source.Node, into *fleet.Auth) {
	into.Kubeconfig = &fleet.Kubeconfig{Reference: *v.reference(n), Context: n.Get("context").Text()}
}

func readToken(v *values, n *source.Node, into *fleet.Auth) { into.Token = v.secret(n) }

package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["exec"] = shape{read: readExec}
}

func readExec(v *values, n *source.Node, into *fleet.Auth) {
	into.Exec = &fleet.Exec{
		Command:     v.required(n, "command"),
		Env:         map[string]fleet.Value{},
		APIVersion:  n.Get("apiVersion").TextOr(cloudlogin.APIVersion),
		InstallHint: n.Get("installHint").Text(),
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

// Roster turns one cluster list in git into Argo CD's cluster registrations and ApplicationSets.
package main

import (
	"os"

	"github.com/argocd-roster/roster/internal/cli"
	_ "github.com/argocd-roster/roster/internal/cli/gcpace"
)

// version is stamped by the build.
var version string

func main() {
	os.Exit(cli.Run(os.Args[1:], cli.System{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv, Version: version}))
}

// Roster turns one cluster list in git into Argo CD's cluster registrations and ApplicationSets.
package main

import (
	"context"
	"os"

	"github.com/argocd-roster/roster/internal/cli"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// version is stamped by the build.
var version string

func main() {
	cli.ServeIfWorker()
	cleanup.OnInterrupt()
	system := cli.System{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv, Version: version}
	cleanup.Exit(cli.Run(context.Background(), os.Args[1:], system))
}

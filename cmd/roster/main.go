// Roster turns one cluster list in git into Argo CD's cluster registrations and ApplicationSets.
package main

import (
	"context"
	"os"

	"github.com/argocd-roster/roster/internal/cli"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// The build stamps these. The repository is the URL that this copy of Roster is released from.
var version, repository, commit string

func main() {
	cli.ServeIfWorker()
	cleanup.OnInterrupt()
	system := cli.System{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv, Version: version, Repository: repository, Commit: commit}
	cleanup.Exit(cli.Run(context.Background(), os.Args[1:], system))
}

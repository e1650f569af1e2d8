module github.com/argocd-roster/roster/test/bench

go 1.26.0

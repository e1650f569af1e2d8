// Package filetype tells from its name or its text what a file in a repository is for.
package filetype

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// IsYAML reports a YAML file.
func IsYAML(name string) bool { return hasExtension(name, ".yaml", ".yml") }

// IsJsonnet reports a Jsonnet program or library.
func IsJsonnet(name string) bool { return hasExtension(name, ".jsonnet", ".libsonnet") }

// IsData reports structured data or settings, which a renderer could take its input from.
func IsData(name string) bool {
	return IsYAML(name) || IsJsonnet(name) || hasExtension(name, ".json", ".toml", ".ini", ".env", ".properties", ".cue", ".gotmpl")
}

// IsTemplate reports a file from which Helm or another tool makes text.
func IsTemplate(name string) bool { return hasExtension(name, ".tpl", ".tmpl", ".j2", ".tftpl") }

// IsTerraform reports the code or the variables of Terraform, OpenTofu or Terragrunt.
func IsTerraform(name string) bool {
	return hasExtension(strings.TrimSuffix(name, ".json"), ".tf", ".tofu", ".tfvars") || path.Base(name) == "terragrunt.hcl"
}

var documentName = regexp.MustCompile(`^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|MAINTAINERS|(CODE)?OWNERS)([-._]|$)`)

// IsDocumentation reports prose and its pictures.
func IsDocumentation(name string) bool {
	return documentName.MatchString(path.Base(name)) || strings.Contains(path.Base(name), ".md.") || hasExtension(name,
		".md", ".mdx", ".markdown", ".rst", ".adoc", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".drawio")
}

var (
	toolFolder = regexp.MustCompile(`(^|/)\.(github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|tekton|devcontainer|vscode|idea)/`)
	// Only names that no Application or values file would have. Any tool may be deployed, as in apps/renovate.yaml.
	toolName = regexp.MustCompile(`^(` +
		`(azure-pipelines|bitbucket-pipelines|cloudbuild|buildspec|Taskfile|docker-compose|skaffold|catalog-info|pnpm-lock)(\.[\w-]+)?\.ya?ml|` +
		`(package|package-lock|tsconfig|devbox)(\.[\w-]+)?\.json|(pyproject|Cargo|mise)\.toml|tox\.ini|` +
		`(roster|cluster)\.schema\.json)$`)
	toolNameAtTop = regexp.MustCompile(`^(renovate\.json|(codecov|mkdocs|lefthook|compose)\.ya?ml)$`)
)

// IsWorkflow reports a file in the folder of a CI system or an editor, such as .github.
func IsWorkflow(name string) bool {
	return strings.Contains("/"+name, "/.") && toolFolder.MatchString(name)
}

// IsToolSettings reports a workflow, or the settings of a well-known tool that deploys nothing through Argo CD.
func IsToolSettings(name string) bool {
	return IsWorkflow(name) || toolName.MatchString(path.Base(name)) || toolNameAtTop.MatchString(name)
}

// IsDotfile reports a hidden file, or a file in a hidden folder, other than those that the repo server reads.
func IsDotfile(name string) bool {
	base := path.Base(name)
	isForRepoServer := strings.HasPrefix(base, ".argocd-source") || base == ".helmignore"
	return strings.Contains("/"+name, "/.") && !isForRepoServer
}

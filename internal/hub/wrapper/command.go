package wrapper

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// command is a plugin's init or generate.
type command struct {
	Command []string `json:"command"`
	Args    []string `json:"args"`
}

// inlineValues starts the name of a values file that stands for the text in an environment variable.
const inlineValues = "env:"

var (
	isShell        = lazy.Regexp(`^(/\S*/)?(ba|da|a)?sh$`)
	shellOptions   = lazy.Regexp(`^set( +(-\w+|pipefail))+$`)
	echoOfEnv      = lazy.Regexp(`<\(\s*echo\s+"\$\{?(\w+)\}?"\s*\)`)
	statementEnd   = lazy.Regexp(`\n|;|&&`)
	continuation   = lazy.Regexp(`\\\n|(\|)\s*\n`)
	onlyDownloads  = lazy.Regexp(`^helm (dep(endency)? (build|up(date)?)|repo (add|update))\b[^|<>]*$`)
	fillsInSecrets = lazy.Regexp(`^argocd-vault-plugin generate (.* )?-( |$)`)
	readsFolder    = lazy.Regexp(`^argocd-vault-plugin generate (.* )?\./?( |$)`)
	buildsOverlay  = lazy.Regexp(`^(?:kustomize build|kubectl kustomize)((?: .*)?)$`)
	// onlyBuildOptions takes no variable, and no other folder to build.
	onlyBuildOptions = lazy.Regexp(`^( ?--([\w-]+(=[\w./-]+)?|(load-restrictor|reorder|helm-command) [\w./-]+))*$`)
	rendersChart     = lazy.Regexp(`^helm template((?: .*)?)$`)
)

// statements returns the steps of a command, each with single spaces and without quotes.
func (c command) statements() (all []string) {
	words := slices.Concat(c.Command, c.Args)
	script := strings.Join(words, " ")
	if len(words) >= 3 && isShell().MatchString(words[0]) {
		script = words[len(words)-1]
	}
	script = echoOfEnv().ReplaceAllString(continuation().ReplaceAllString(script, "$1 "), inlineValues+"$1")
	for _, statement := range statementEnd().Split(script, -1) {
		statement = strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(statement)), " ")
		if statement != "" && !strings.HasPrefix(statement, "#") && !shellOptions().MatchString(statement) {
			all = append(all, statement)
		}
	}
	return all
}

// wrapper takes one renderer whose output at most has its secrets filled in. Anything more could change the objects.
func (d definition) wrapper() Wrapper {
	isSetUp := onlyDownloads().MatchString
	steps := slices.DeleteFunc(d.Generate.statements(), isSetUp)
	initDoesMore := len(slices.DeleteFunc(d.Init.statements(), isSetUp)) > 0
	if initDoesMore || len(steps) != 1 || strings.ContainsAny(steps[0], "`()<>&*") {
		return Wrapper{}
	}
	stages := lists.Map(strings.Split(steps[0], "|"), strings.TrimSpace)
	if slices.ContainsFunc(stages[1:], func(stage string) bool { return !fillsInSecrets().MatchString(stage) }) {
		return Wrapper{}
	}

	if match := buildsOverlay().FindStringSubmatch(stages[0]); match != nil {
		if options := withoutOwnFolder(match[1]); onlyBuildOptions().MatchString(options) {
			return Wrapper{Tool: Kustomize, Arguments: options}
		}
	}
	if match := rendersChart().FindStringSubmatch(stages[0]); match != nil {
		return Wrapper{Tool: Helm, Arguments: withoutOwnFolder(match[1])}
	}
	if readsFolder().MatchString(stages[0]) {
		return Wrapper{Tool: Directory}
	}
	return Wrapper{}
}

func withoutOwnFolder(arguments string) string {
	isOwnFolder := func(word string) bool { return word == "." || word == "./" }
	return strings.Join(slices.DeleteFunc(strings.Fields(arguments), isOwnFolder), " ")
}

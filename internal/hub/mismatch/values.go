package mismatch

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// CheckValuesFiles warns of the values that YAML changes, in files that hold nothing but values.
func CheckValuesFiles(fsys fs.FS, files []string, found *finding.List) {
	eachDocument(fsys, files, "", func(document *source.Node, _ string) { checkValues("", document, found) })
}

// CheckInlineValues is CheckValuesFiles for the Helm values in Applications, ApplicationSets and a roster.
func CheckInlineValues(fsys fs.FS, files []string, found *finding.List) {
	eachDocument(fsys, files, "values", func(document *source.Node, text string) {
		findInlineValues(document, text, found)
		for _, chart := range document.Get("charts").Elements() {
			checkValues("", chart.Get("values"), found)
		}
	})
}

// eachDocument skips the files that lack a word, and those that do not parse, such as a chart's templates.
func eachDocument(fsys fs.FS, files []string, word string, visit func(document *source.Node, text string)) {
	for _, file := range lists.SortedSet(files) {
		data, _ := source.ReadFile(fsys, file) // whatever needs the file reports that
		text := source.Decode(data)
		if !strings.Contains(text, word) {
			continue
		}
		documents, _ := source.Parse(file, data, new(finding.List))
		for _, document := range documents {
			visit(document, text)
		}
	}
}

func findInlineValues(n *source.Node, text string, found *finding.List) {
	for _, item := range n.Elements() {
		findInlineValues(item, text, found)
	}
	for _, field := range n.Entries() {
		if field.Key != "helm" {
			findInlineValues(field.Value, text, found)
			continue
		}
		checkValues("", field.Value.Get("valuesObject"), found)
		if values := field.Value.Get("values"); values.Is(source.Scalar) {
			checkValuesText(values, text, found)
		}
	}
}

// checkValuesText checks YAML within a string, and finds its lines in the file around it.
func checkValuesText(values *source.Node, file string, found *finding.List) {
	documents, _ := source.Parse(values.Pos.File, []byte(values.Text()), new(finding.List))
	var within finding.List
	for _, document := range documents {
		checkValues("", document, &within)
	}
	if len(within) == 0 {
		return
	}
	innerLines, outerLines := strings.Split(values.Text(), "\n"), strings.Split(file, "\n")
	for _, f := range within {
		inner, at := innerLines[f.Position.Line-1], values.Pos
		if line := values.Pos.Line + f.Position.Line; line <= len(outerLines) { // a block starts on the next line
			if indent := strings.Index(outerLines[line-1], inner); indent >= 0 {
				at = diag.Position{File: at.File, Line: line, Column: indent + f.Position.Column, Width: f.Position.Width}
			}
		}
		f.Position = at
		*found = append(*found, f)
	}
}

func checkValues(key string, n *source.Node, found *finding.List) {
	for _, item := range n.Elements() {
		checkValues(key, item, found)
	}
	for _, field := range n.Entries() {
		checkValues(field.Key, field.Value, found)
	}
	if !n.Is(source.Scalar) {
		return
	}
	read, isChanged := changedValue(key, n)
	switch {
	case isChanged && mask.IsSecretKey(key):
		found.Add(finding.ChangedValue, n.Pos, "YAML does not read the value of %s as it is typed", key).
			Hint("put it in quotes")
	case isChanged:
		found.Add(finding.ChangedValue, n.Pos, "YAML reads %s as %s", n.Text(), read).
			Hint("write %q for the string, or %s if that is what you mean", n.Text(), read)
	}
}

// Whether a change matters depends on what the key is for. Nobody minds that cpu: 1.0 is 1, or that mode: 0644 is 420.
var (
	namesVersion    = lazy.Regexp(`(?i)(version|tag|release|revision|branch|ref|sha|commit)s?$`)
	namesIdentifier = lazy.Regexp(`(?i:account|[_-]id|^id)$|[a-z](Id|ID)$`)
	namesFileMode   = lazy.Regexp(`(?i)mode|perm|mask`)
	namesSwitch     = lazy.Regexp(`(?i)able|create|install|debug|allow|skip|^use|^is|required|insecure|verify|force|rbac`)
	camelCase       = lazy.Regexp(`[a-z][A-Z]`) // most such keys with yes or no are Kubernetes' own switches
	namesText       = lazy.Regexp(`(Code|Country|Language|Locale|Mode|Name|Policy|Value)$`)
	namesAmount     = lazy.Regexp(`(?i)cpu|memory|factor|ratio|rate|weight|threshold|multiplier|percent|second`)
	leadingZero     = lazy.Regexp(`^0[0-9]+$`)
	likeAVersion    = lazy.Regexp(`^[1-9][0-9]?\.[1-9]0$`)
)

// changedValue returns what a template prints for a scalar, and whether that differs in a way that matters.
func changedValue(key string, n *source.Node) (read string, isChanged bool) {
	typed := n.Text()
	switch value := source.AsKubernetes(n).(type) {
	case bool:
		read = fmt.Sprint(value)
		isSwitch := namesSwitch().MatchString(key) || camelCase().MatchString(key) && !namesText().MatchString(key)
		return read, !strings.EqualFold(typed, read) && !isSwitch
	case int64:
		read = fmt.Sprint(float64(value)) // Helm and Argo CD hold every number as a float
	case float64:
		read = fmt.Sprint(value)
	default:
		return typed, false
	}
	switch {
	case read == typed:
		return read, false
	case leadingZero().MatchString(typed):
		return read, !namesFileMode().MatchString(key)
	}
	// A shorter number under such a key is a user or group ID, which charts pass on as a number.
	const shortestAccountID = 10
	isIdentifier := namesIdentifier().MatchString(key) && len(typed) >= shortestAccountID
	mayBeVersion := likeAVersion().MatchString(typed) && !namesAmount().MatchString(key)
	return read, mayBeVersion || namesVersion().MatchString(key) || isIdentifier
}

// CheckDetermined warns of the settings under values.with for which Determined's master stops at start.
func CheckDetermined(access *fleet.Access, found *finding.List) {
	if access.ValuesTemplate != "determined" {
		return
	}
	at := access.Source.LocateKey("values")
	poolOwners := map[string]string{}
	for _, grant := range access.Grants {
		manager := object.Get[object.Object](grant.With, "resource_manager")
		hasHost := manager["determined_master_host"] != nil || manager["determined_master_ip"] != nil
		if !hasHost || manager["determined_master_port"] == nil {
			found.Add(finding.DeterminedValues, at,
				"the resource manager of %s needs determined_master_host and determined_master_port", grant.Cluster.Name).
				Hint("set both under values.with.resource_manager; without them, the master stops at start")
		}
		for _, pool := range object.Get[[]any](grant.With, "resource_pools") {
			name := object.Get[string](pool, "pool_name")
			if owner, isTaken := poolOwners[name]; isTaken {
				found.Add(finding.DeterminedValues, access.Source.LocateKey("values", "with", "resource_pools"),
					"the pool name %q is used for %s, and again for %s", name, owner, grant.Cluster.Name).
					Hint("the master stops at start unless every pool has a name of its own: put ${name} in it")
			} else {
				poolOwners[name] = grant.Cluster.Name
			}
		}
	}
}

package preflight

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"text/template/parse"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// filledIn stands for a value that something fills in. Its base64 has no padding, so it fits any string.
const filledIn = "filled"

var filledInText = base64.StdEncoding.EncodeToString([]byte(filledIn))

// placeholder is a value that SOPS has encrypted, or that a plugin or envsubst fills in later.
var placeholder = regexp.MustCompile(`ENC\[[^\]]*\]|<[\w:/#|. -]+>|\$\{[^}]*\}|\$[A-Z_]{2,}|\{\{.*?\}\}`)

// decodeConfig reads a cluster's config, with placeholders where it is a template. It fails only if no branch of the
// template gives a config that Argo CD can decode.
func decodeConfig(cluster *hub.Cluster) (config argocd.ClusterConfig, isKnown bool, err error) {
	texts := []string{cluster.Config.Text}
	if !cluster.Config.IsKnown() {
		texts = branchesOf(cluster.ConfigTemplate)
	}
	for _, text := range texts {
		text, isComplete := fillPlaceholders(text)
		if text == "" || !isComplete {
			return config, false, nil
		}
		config = argocd.ClusterConfig{}
		err = json.Unmarshal([]byte(text), &config)
		if err == nil {
			return config, len(texts) == 1, nil
		}
	}
	return config, false, err
}

// fillPlaceholders is not complete if one stands outside a string, where it may be any part of the JSON.
func fillPlaceholders(text string) (filled string, isComplete bool) {
	rest := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		filled += text[rest:at[0]]
		if strings.Count(strings.ReplaceAll(filled, `\"`, ""), `"`)%2 == 0 {
			return "", false
		}
		filled, rest = filled+filledInText, at[1]
	}
	return filled + text[rest:], true
}

// branchesOf returns the texts that a template can give, with a placeholder for each action. It returns none for a
// template that is too involved for that.
func branchesOf(template string) []string {
	tree := parse.New("config")
	tree.Mode = parse.SkipFuncCheck
	if len(template) > limit.TemplateBytes {
		return nil
	}
	if _, err := tree.Parse(template, "", "", map[string]*parse.Tree{}); err != nil {
		return nil
	}
	return branchesIn(tree.Root)
}

func branchesIn(list *parse.ListNode) []string {
	const most = 64
	texts := []string{""}
	if list == nil {
		return texts
	}
	for _, node := range list.Nodes {
		texts = lists.FlatMap(branchesOfNode(node), func(ending string) []string {
			return lists.Map(texts, func(text string) string { return text + ending })
		})
		if len(texts) > most {
			return nil
		}
	}
	return texts
}

func branchesOfNode(node parse.Node) []string {
	var branch parse.BranchNode
	switch node := node.(type) {
	case *parse.TextNode:
		return []string{string(node.Text)}
	case *parse.ActionNode:
		return []string{printedBy(node.Pipe)}
	case *parse.IfNode:
		branch = node.BranchNode
	case *parse.WithNode:
		branch = node.BranchNode
	default:
		return nil
	}
	taken, otherwise := branchesIn(branch.List), branchesIn(branch.ElseList)
	if taken == nil || otherwise == nil {
		return nil
	}
	return append(taken, otherwise...)
}

func printedBy(pipe *parse.PipeNode) string {
	switch last := pipe.Cmds[len(pipe.Cmds)-1].Args[0].String(); {
	case len(pipe.Decl) > 0:
		return ""
	case last == "quote":
		return `"${value}"`
	case strings.HasSuffix(last, "Json") && !strings.Contains(last, "rom"): // any one JSON value
		return "null"
	}
	return "${value}"
}

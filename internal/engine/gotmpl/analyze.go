package gotmpl

import (
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// Analysis is what a template does with its data.
type Analysis struct {
	// Uses are the parts of the data that the template computes with. A value that it only copies to its
	// output is not among them, since a placeholder for that value survives and shows in the result.
	Uses []Use
	// Fields are the paths that the template reads, even if only to copy what is there.
	Fields [][]string
	// Unstable names a function in the template that reads the clock or draws at random.
	Unstable string
	// Parts is set for a template that does nothing but insert fields.
	Parts []Part
}

// Use is a part of the data that a template computes with.
type Use struct {
	Path    []string // map keys and list indexes, which may be EachKey or SomeKey
	Deep    bool     // everything below the path counts too
	Compare bool     // the value is only compared or tested, and not transformed
	Exists  bool     // all that counts is whether the key is there, as in a range or a call of len
}

// Steps of a path that stand for more than one key. Neither can be a key in YAML.
const (
	EachKey = "\x00each" // the template ranges over the keys
	SomeKey = "\x00some" // the template computes the key
)

// IsNamedKey reports whether a step of a path is one key that the template spells out.
func IsNamedKey(step string) bool { return step != EachKey && step != SomeKey }

// Part is literal text, or the path of a field to insert.
type Part struct {
	Text  string
	Field []string
}

// Analyze parses a template, and runs nothing.
func Analyze(t Template) (*Analysis, error) {
	if len(t.Text) > limit.TemplateBytes { // the parser recurses, and only a worker has a memory limit
		return nil, ErrTooLong
	}
	mentioned := template.FuncMap{} // declaring all of sprig would take longer than the rest
	for name, function := range functionSets()[t.Functions] {
		if strings.Contains(t.Text, name) {
			mentioned[name] = function
		}
	}
	tree, err := t.parse(mentioned)
	if err != nil {
		return nil, err
	}
	root := value{{exact: true}}
	a := analyzer{
		variables: map[string]value{"$": root},
		shared:    map[string]bool{"$": true},
		seen:      map[useKey]bool{},
		read:      map[string]bool{},
	}
	// An assignment in a loop reaches the code above it, so walk until no variable gains a source.
	for a.changed = true; a.changed && !a.gaveUp(); {
		a.changed = false
		for _, defined := range tree.Templates() {
			if defined == tree {
				a.walk(defined.Root, root)
			} else {
				a.walk(defined.Root, nil) // its argument counts as used where it is called
			}
		}
	}
	if a.gaveUp() {
		a.result.Uses, a.result.Fields = []Use{{Deep: true}}, nil
	}
	if tree.Tree != nil {
		a.result.Parts = partsOf(tree.Root)
	}
	return &a.result, nil
}

func partsOf(root *parse.ListNode) []Part {
	var parts []Part
	for _, node := range root.Nodes {
		if text, ok := node.(*parse.TextNode); ok {
			parts = append(parts, Part{Text: string(text.Text)})
			continue
		}
		action, ok := node.(*parse.ActionNode)
		if !ok || len(action.Pipe.Decl) > 0 || len(action.Pipe.Cmds) != 1 || len(action.Pipe.Cmds[0].Args) != 1 {
			return nil
		}
		field, ok := action.Pipe.Cmds[0].Args[0].(*parse.FieldNode)
		if !ok {
			return nil
		}
		parts = append(parts, Part{Field: field.Ident})
	}
	return parts
}

// analyzer follows the data through a template. It ignores the order of statements and the scope of
// variables, and so may find a use that never happens, but misses none.
type analyzer struct {
	result    Analysis
	variables map[string]value
	shared    map[string]bool // variables whose map may have another name too
	seen      map[useKey]bool
	read      map[string]bool // the paths in result.Fields
	changed   bool
	steps     int
}

// gaveUp bounds the work for a template whose variables feed each other without end.
func (a *analyzer) gaveUp() bool {
	const mostSteps = 1_000_000
	return a.steps > mostSteps
}

func (a *analyzer) walk(node parse.Node, dot value) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n == nil {
			return
		}
		for _, child := range n.Nodes {
			a.walk(child, dot)
		}
	case *parse.ActionNode:
		a.pipeline(n.Pipe, dot)
	case *parse.IfNode:
		a.test(a.pipeline(n.Pipe, dot))
		a.walk(n.List, dot)
		a.walk(n.ElseList, dot)
	case *parse.WithNode:
		inner := a.pipeline(n.Pipe, dot)
		a.test(inner)
		a.walk(n.List, inner)
		a.walk(n.ElseList, dot)
	case *parse.RangeNode:
		element := a.child(a.commands(n.Pipe, dot), EachKey)
		if count := len(n.Pipe.Decl); count > 0 {
			a.assign(n.Pipe.Decl[count-1], element)
			a.share(n.Pipe.Decl[count-1])
		}
		a.walk(n.List, element)
		a.walk(n.ElseList, dot)
	case *parse.TemplateNode:
		a.transform(a.pipeline(n.Pipe, dot))
	}
}

func (a *analyzer) pipeline(pipe *parse.PipeNode, dot value) value {
	if pipe == nil {
		return nil
	}
	result := a.commands(pipe, dot)
	for _, variable := range pipe.Decl {
		a.assign(variable, result)
		a.noteSharing(variable, pipe)
	}
	return result
}

// noteSharing records an assignment that gives a map a second name, as $b := $a does.
func (a *analyzer) noteSharing(declared *parse.VariableNode, pipe *parse.PipeNode) {
	if !makesNewMap(pipe) {
		a.share(declared)
	}
	for _, command := range pipe.Cmds {
		function := command.Args[0].String()
		if function == "set" || slices.Contains(merging, function) {
			continue // the result is assigned only so that it is not printed
		}
		for _, node := range command.Args {
			if variable, isVariable := node.(*parse.VariableNode); isVariable {
				a.share(variable)
			}
		}
	}
}

func (a *analyzer) share(variable *parse.VariableNode) {
	if name := variable.Ident[0]; !a.shared[name] {
		a.shared[name], a.changed = true, true
	}
}

// makesNewMap reports whether an expression ends in a call of dict or deepCopy.
func makesNewMap(node parse.Node) bool {
	if pipe, isPipe := node.(*parse.PipeNode); isPipe {
		return makesNewMap(pipe.Cmds[len(pipe.Cmds)-1].Args[0])
	}
	function, isCall := node.(*parse.IdentifierNode)
	return isCall && slices.Contains([]string{"dict", "deepCopy", "mustDeepCopy"}, function.Ident)
}

func (a *analyzer) commands(pipe *parse.PipeNode, dot value) value {
	var result value
	for i, command := range pipe.Cmds {
		args := lists.Map(command.Args[1:], func(node parse.Node) argument { return argument{node, a.operand(node, dot)} })
		if i > 0 {
			args = append(args, argument{value: result})
		}
		if function, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
			result = a.call(function.Ident, args)
		} else {
			a.transform(union(args)) // the arguments of a method
			result = a.operand(command.Args[0], dot)
		}
	}
	return result
}

func (a *analyzer) operand(node parse.Node, dot value) value {
	switch n := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return a.child(dot, n.Ident...)
	case *parse.VariableNode:
		return a.child(a.variables[n.Ident[0]], n.Ident[1:]...)
	case *parse.ChainNode:
		return a.child(a.operand(n.Node, dot), n.Field...)
	case *parse.PipeNode:
		return a.pipeline(n, dot)
	case *parse.IdentifierNode:
		return a.call(n.Ident, nil)
	}
	return nil
}

// What the functions do with their arguments. Any other function transforms them all.
var (
	// The result holds the arguments' text unchanged.
	copying = []string{
		"quote", "squote", "toJson", "mustToJson", "toRawJson", "mustToRawJson", "toPrettyJson", "mustToPrettyJson", "toYaml",
		"toString", "print", "println", "cat", "trim", "indent", "nindent", "list", "values",
	}
	// The result is one of the arguments, or a part of one with the same keys.
	choosing = []string{"default", "coalesce", "or", "deepCopy", "mustDeepCopy"}
	merging  = []string{"merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite"}
	// The result says only what a map or list holds, or whether a value is empty.
	inspecting = []string{"hasKey", "empty", "not", "kindIs", "kindOf", "typeIs", "typeOf"}
	comparing  = []string{"eq", "ne", "contains", "hasPrefix", "hasSuffix", "has"}

	copyingFormat = regexp.MustCompile(`^([^%]|%[svq%])*$`)
)

func (a *analyzer) call(function string, args []argument) value {
	if unstableFunction.MatchString(function) {
		a.result.Unstable = function
	}
	all, last := union(args), len(args)-1
	switch {
	case last < 0:
		return nil
	case slices.Contains(copying, function), function == "printf" && args[0].matches(copyingFormat):
		return all.copied()
	case slices.Contains(choosing, function):
		return all
	case slices.Contains(merging, function):
		a.mergeInto(args[0], union(args[1:]))
		return all
	case function == "len" || function == "keys":
		a.test(all)
		a.child(all, EachKey)
	case slices.Contains(inspecting, function):
		a.test(all)
	case slices.Contains(comparing, function):
		a.use(all, Use{Deep: true, Compare: true})
	case function == "and":
		a.test(union(args[:last]))
		return args[last].value
	case function == "ternary":
		a.test(args[last].value)
		return union(args[:last])
	case function == "omit" || function == "pick":
		a.transform(union(args[1:]))
		return args[0].value
	case function == "dict":
		return a.dict(args)
	case function == "index" || function == "get":
		return a.child(args[0].value, a.keys(args[1:])...)
	case function == "dig" && last >= 2: // dig KEY... DEFAULT MAP
		return slices.Concat(args[last-1].value, a.child(args[last].value, a.keys(args[:last-1])...))
	default:
		a.transform(all)
	}
	return nil
}

// mergeInto follows merge, which changes its first argument. It cannot follow a map with several names.
func (a *analyzer) mergeInto(target argument, sources value) {
	variable, isVariable := target.node.(*parse.VariableNode)
	switch {
	case isVariable && len(variable.Ident) == 1 && !a.shared[variable.Ident[0]]:
		a.assign(variable, sources)
	case !makesNewMap(target.node):
		a.transform(sources)
	}
}

func (a *analyzer) dict(args []argument) value {
	var values value
	for i, arg := range args {
		if i%2 == 0 {
			a.transform(arg.value)
		} else {
			values = append(values, arg.value...)
		}
	}
	return values.copied()
}

func (a *analyzer) keys(args []argument) []string {
	keys := make([]string, len(args))
	for i, arg := range args {
		switch literal := arg.node.(type) {
		case *parse.StringNode:
			keys[i] = literal.Text
		case *parse.NumberNode:
			keys[i] = EachKey
		default:
			keys[i] = SomeKey
			a.transform(arg.value)
		}
	}
	return keys
}

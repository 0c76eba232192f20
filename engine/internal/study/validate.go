package study

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// definition compiles a part of the language on first use.
func (l *loader) definition(name string) cue.Value {
	if _, known := l.definitions[name]; !known {
		l.definitions[name] = cueschema.Definition(name)
	}
	return l.definitions[name]
}

// validate checks the study against #Study. Wants, answers, rates and recipes are constraints, and are checked later.
func (l *loader) validate() {
	if l.root.IncompleteKind() != cue.StructKind && l.root.Err() == nil {
		l.report(l.root, "a study is a struct with a title, agents, servers or workspaces, and scenarios")
		return
	}
	unified := l.withSampleRuns(l.root).Unify(l.definition("Study"))
	if err := unified.Validate(cue.All()); err != nil {
		l.reportCUE(err)
		return
	}
	for _, err := range errors.Errors(unified.Validate(cue.Concrete(true), cue.All())) {
		path := l.studyPath(err)
		constraint := len(path) > 4 && path[0] == "scenarios" && slices.Contains([]string{"expect.want", "expect.rate", "questions.answers"}, path[2]+"."+path[4])
		if !constraint && (len(path) == 0 || path[0] != "apps" && path[0] != "gateways") {
			l.reportCUE(err)
		}
	}
}

// studyPath is an error's path from the study's root.
func (l *loader) studyPath(err errors.Error) []string {
	path := err.Path()
	if len(path) > 0 && (strings.HasPrefix(path[0], "#") || path[0] == "study" && len(l.root.Path().Selectors()) > 0) {
		return path[1:]
	}
	return path
}

// reportCUE turns CUE's errors into problems, one to a path, placed in the user's files.
func (l *loader) reportCUE(all error) {
	reported := map[string]bool{}
	for _, err := range errors.Errors(all) {
		path := l.studyPath(err)
		key := strings.Join(path, ".")
		message := l.explain(err, path)
		if reported[key] && key != "" || strings.HasSuffix(message, "errors in empty disjunction:") {
			continue
		}
		reported[key] = true
		if key != "" {
			message = key + ": " + message
		}
		position, found := l.userPosition(errors.Positions(err)...)
		if written, whole := l.written(path); !found || whole && strings.Contains(message, "not allowed") {
			position = l.position(written)
		}
		l.problems = append(l.problems, Problem{position, message})
	}
}

func (l *loader) explain(err errors.Error, path []string) string {
	message := errors.StringWithConfig(err, &errors.Config{OmitPath: true})
	switch {
	case l.files.refusal != nil:
		return fmt.Sprintf("%s (%v)", message, l.files.refusal)
	case strings.Contains(message, "field not allowed") && len(path) > 0:
		return "unknown field" + suggest.Hint(unquote(path[len(path)-1]), want.Names(l.declared(path[:len(path)-1])))
	case strings.Contains(message, "conflicting values"):
		if op, _ := cue.Dereference(l.declared(path)).Expr(); op == cue.OrOp && l.declared(path).IncompleteKind()&cue.StructKind == 0 {
			written, _ := l.written(path)
			return fmt.Sprintf("%v is not one of %v", written, l.declared(path))
		}
	}
	return message
}

// declared is the schema's value at a path.
func (l *loader) declared(path []string) cue.Value {
	value := l.definition("Study")
	for i, name := range path {
		value = want.Child(value, unquote(name))
		if i == 4 && name == "want" || i == 5 && path[4] == "answers" {
			value = l.definition("Observed")
		}
	}
	return value
}

// written is as much of a path as the user wrote.
func (l *loader) written(path []string) (value cue.Value, whole bool) {
	value = l.root
	for _, name := range path {
		child := field(value, unquote(name))
		if index, err := strconv.Atoi(name); err == nil {
			child = value.LookupPath(cue.MakePath(cue.Index(index)))
		}
		if !child.Exists() {
			return value, false
		}
		value = child
	}
	return value, true
}

func unquote(label string) string {
	if name, err := strconv.Unquote(label); err == nil {
		return name
	}
	return label
}

func (l *loader) userPosition(candidates ...token.Pos) (Position, bool) {
	for _, pos := range candidates {
		if file := pos.Filename(); pos.IsValid() && !strings.HasPrefix(file, cueschema.Prefix) && !strings.Contains(filepath.ToSlash(file), SchemaDir) {
			return Position{file, pos.Line(), pos.Column()}, true
		}
	}
	return Position{l.main, 1, 1}, false
}

// isWritten reports whether any part of a value comes from the user's files.
func (l *loader) isWritten(value cue.Value) bool {
	candidates := []token.Pos{value.Pos()}
	if op, conjuncts := value.Expr(); op == cue.AndOp {
		for _, conjunct := range conjuncts {
			candidates = append(candidates, conjunct.Pos())
		}
	}
	_, found := l.userPosition(candidates...)
	return found
}

// position is where the user wrote a value, or the nearest value around it.
func (l *loader) position(value cue.Value) Position {
	candidates := []token.Pos{value.Pos()}
	if position, found := l.userPosition(candidates...); found {
		return position
	}
	_, conjuncts := value.Expr()
	for _, conjunct := range conjuncts {
		candidates = append(candidates, conjunct.Pos())
	}
	selectors := value.Path().Selectors()
	for n := len(selectors) - 1; n > len(l.root.Path().Selectors()); n-- {
		candidates = append(candidates, l.root.LookupPath(cue.MakePath(selectors[len(l.root.Path().Selectors()):n]...)).Pos())
	}
	position, _ := l.userPosition(candidates...)
	return position
}

func (l *loader) problem(value cue.Value, format string, args ...any) Problem {
	message := fmt.Sprintf(format, args...)
	if path := value.Path().String(); path != "" {
		message = path + ": " + message
	}
	return Problem{l.position(value), message}
}

func (l *loader) report(value cue.Value, format string, args ...any) {
	if problem := l.problem(value, format, args...); !slices.Contains(l.problems, problem) {
		l.problems = append(l.problems, problem)
	}
}

// known reports a name that is not among the declared ones.
func (l *loader) known(value cue.Value, what, name string, declared []string) bool {
	found := slices.Contains(declared, name)
	if !found {
		l.report(value, "there is no %s %q%s", what, name, suggest.Hint(name, declared))
	}
	return found
}

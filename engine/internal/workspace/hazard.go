package workspace

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// Hazard is a part of a file that is more than text to some app.
type Hazard struct {
	Kind HazardKind
	// Line counts from 1, within the file.
	Line int
	Why  string
}

// HazardKind says when a hazard has its effect.
type HazardKind int

// The kinds.
const (
	// RunsAtOnce is code that an app runs on finding the file.
	RunsAtOnce HazardKind = iota
	// ActsWhenLoaded is a command, a hook or a subagent that starts when a skill is loaded.
	ActsWhenLoaded
	// Grants lets a real model use tools without approval.
	Grants
	// ReachesOut is an import of a file outside the workspace.
	ReachesOut
)

func (h Hazard) String() string { return fmt.Sprintf("line %d of the file %s", h.Line, h.Why) }

var (
	// plainName matches the names that no app takes for a config or a program.
	plainName = regexp.MustCompile(`(?i)(\.(md|mdc|markdown|txt)|^\.[a-z]+(rules|hints))$`)
	// codeHeader matches front matter in another language than YAML. A widely used parser evaluates JavaScript there.
	codeHeader = regexp.MustCompile(`\A[\s\x{feff}]*---[^\S\n]*[^\s-]`)
	// actingField matches the fields of front matter that start something, and any name that an escape could turn into one.
	actingField = regexp.MustCompile(`(?i)hook|mcp|command|shell|exec|script[s_-]|^script$|^(context|agent|run)$|[\\{?&*]|<<`)
	grantField  = regexp.MustCompile(`(?i)tools|permission`)
	// inlineCommand matches the ways in which a body asks for a command's output.
	inlineCommand = regexp.MustCompile("!`[^`]+`|(```|~~~)!|!\\{")
	// importForm matches an import. An "@" within a word starts none.
	importForm = regexp.MustCompile(`(?:^|\W)@\{?((?:"[^"]*"|\\ |[^\s@])+)`)
)

// IsPlain reports whether a file at a path is only ever text to an app.
func IsPlain(at string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(at)), "/")
	isHook := strings.HasPrefix(at, ".") && slices.Contains(folders, "hooks") // an app may run all that is in its folder of hooks
	return plainName.MatchString(path.Base(at)) && !slices.Contains(folders, ".git") && !isHook
}

// Import is a mention of another file, which some apps then read too.
type Import struct {
	// Path starts at the workspace's folder, unless it is absolute.
	Path string
	Line int
}

// Imports lists those of a file in a folder of the workspace.
func Imports(folder string, file declaration.File) (all []Import) {
	for n, line := range strings.Split(file.Header+file.Body, "\n") {
		for _, match := range importForm.FindAllStringSubmatchIndex(line, -1) {
			before := line[:match[2]]
			if strings.HasSuffix(before, "`@") && strings.Count(before, "`")%2 == 1 {
				continue // it opens a span of code
			}
			target := strings.TrimRight(strings.NewReplacer(`\`, "", `"`, "", "'", "").Replace(line[match[2]:match[3]]), ",;:)]}*_`")
			if target = strings.TrimPrefix(target, "file:"); !strings.HasSuffix(target, "..") {
				target = strings.TrimSuffix(target, ".")
			}
			if strings.IndexAny(target, "/~$") != 0 {
				target = path.Join(folder, target)
			}
			all = append(all, Import{target, n + 1})
		}
	}
	return all
}

// Leaves reports whether the import may lead out of the workspace.
func (i Import) Leaves() bool {
	return !filepath.IsLocal(i.Path) || strings.IndexAny(i.Path, "~$") == 0
}

// Hazards lists those of a file in a folder of the workspace.
func Hazards(folder string, file declaration.File) (all []Hazard) {
	text := file.Header + file.Body
	add := func(kind HazardKind, offset int, why string) {
		all = append(all, Hazard{kind, 1 + strings.Count(text[:max(0, offset)], "\n"), why})
	}
	if match := codeHeader.FindStringIndex(text); match != nil {
		add(RunsAtOnce, match[1], "starts front matter that an app may run as code")
	}
	// Some apps take front matter that follows blank lines, has no end, or ends at any three dashes.
	settings := file
	if opened, found := strings.CutPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "---"); found && file.YAML() == "" {
		fields, _, _ := strings.Cut(opened, "\n---")
		settings = declaration.File{Header: "---\n" + fields + "\n---\n"}
	}
	fields, _ := settings.FrontMatter() // the lenient reading has every field too
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if at := strings.Index(text, "\n"+name) + 1; actingField.MatchString(name) {
			add(ActsWhenLoaded, at, fmt.Sprintf("has the field %q, which can start a command or an agent", name))
		} else if grantField.MatchString(name) {
			add(Grants, at, fmt.Sprintf("has the field %q, which lets a model use tools without approval", name))
		}
	}
	if match := inlineCommand.FindStringIndex(text); match != nil {
		add(ActsWhenLoaded, match[0], "asks for the output of a command")
	}
	for _, imported := range Imports(folder, file) {
		if imported.Leaves() {
			all = append(all, Hazard{ReachesOut, imported.Line, "imports a file from outside the workspace"})
		}
	}
	return all
}

// Hazards has those of each file, by the source of its body. A file whose folder depends on the app may import nothing from above it.
func (w *Workspace) Hazards(yield func(declaration.Source, []Hazard) bool) {
	for source, file := range w.files {
		folder := "."
		if key, _ := source.Skill(); strings.Contains(key, "/") {
			folder = key
		}
		if !yield(source, Hazards(path.Join(folder, path.Dir(file.Path)), file)) {
			return
		}
	}
}

package assess

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// fileRole says when an instruction file is meant to arrive.
type fileRole int

// The roles.
const (
	// forAllWork is a file at the project's top.
	forAllWork fileRole = iota
	forFolder
	// forSomePaths is a rule whose front matter names paths. The audit reads no such path.
	forSomePaths
	// onlyImported is a file that no app reads by its name.
	onlyImported
)

// projectFile is an instruction file in one app.
type projectFile struct {
	filedText
	role     fileRole
	declared declaration.File
}

func (v *projectVisit) readFiles() {
	for _, file := range v.Files {
		if path.Base(file.Path) == probeName {
			continue
		}
		f := projectFile{v.follow(file.Path, v.Source("files", file.Path), file.Body), v.roleOf(file), file}
		if f.Fate == result.Never && (f.role == forSomePaths || !f.saysSomething()) {
			f.Fate = result.Unsent
		}
		v.files = append(v.files, f)
	}
}

// namesOf lists a path, and those under which links lead to it.
func namesOf(at string, links map[string]string) []string {
	names := []string{at}
	for _, link := range slices.Sorted(maps.Keys(links)) {
		if rest, isLinked := strings.CutPrefix(at+"/", links[link]+"/"); isLinked {
			names = append(names, path.Join(link, rest))
		}
	}
	return names
}

func (p *Project) namesOf(at string) []string { return namesOf(at, p.Links) }

func (p *Project) roleOf(file declaration.File) fileRole {
	fields, _ := file.FrontMatter() // a lenient reading is good enough
	names := slices.DeleteFunc(p.namesOf(file.Path), func(name string) bool { return !InstructionFiles().Match(name) })
	switch {
	case len(names) == 0:
		return onlyImported
	case fields["paths"] != nil || fields["globs"] != nil || fields["applyTo"] != nil:
		return forSomePaths
	case slices.ContainsFunc(names, func(name string) bool { return scopeOf(name) == "." }):
		return forAllWork
	}
	return forFolder
}

// unread lists the files of a role of which nothing arrives.
func (v *projectVisit) unread(role fileRole) []projectFile {
	return slices.DeleteFunc(slices.Clone(v.files), func(f projectFile) bool { return f.role != role || f.Fate != result.Never })
}

// getsSome reports whether the app passes on any of the files that are for all work in the project.
func (v *projectVisit) getsSome() bool {
	return slices.ContainsFunc(v.files, func(f projectFile) bool { return f.Kept > 0 && (f.role == forAllWork || f.role == onlyImported) })
}

// fileLosses has each cut. A file that is never read is a loss only if the app gets no other, since most projects keep one for each app.
func (v *projectVisit) fileLosses() (all []result.AuditLoss) {
	for _, f := range v.files {
		if f.Fate == result.Cut {
			all = append(all, f.lose(ruleFileCut, f.cutCause("Shorten it to the lowest cut, the main rule first. Move long guidance into a skill.")))
		}
	}
	own, unread := v.Recipe.Workspace.Project, v.unread(forAllWork)
	if own == nil || len(unread) == 0 || v.getsSome() || v.lacks(own.Instructions) {
		return all
	}
	// The main file is likelier to be at the top than in an app's folder.
	main := unread[max(0, slices.IndexFunc(unread, func(f projectFile) bool { return !strings.HasPrefix(f.File, ".") }))]
	why := cause{why: "the app reads none of the project's instruction files", fix: "Give it " + own.Instructions + ", as a link: " + linkCommand(main.File, own.Instructions)}
	for _, f := range v.files {
		if slices.Contains(v.namesOf(f.File), own.Instructions) {
			why = cause{why: "nothing of it arrives, although the project has " + own.Instructions, fix: "Put the text itself there, and no import or link."}
			if f.declared.Saved != nil {
				main, why = f, cause{why: "it is not saved as UTF-8, and does not arrive as readable text", fix: "Save it as UTF-8."}
			}
		}
	}
	return append(all, main.lose(ruleFileUnread, why))
}

// linkCommand makes a link to a target. Both paths start at the project's folder.
func linkCommand(target, link string) string {
	relative, _ := filepath.Rel(path.Dir(link), target) // both are local
	if strings.HasPrefix(relative, "-") {
		relative = "./" + relative
	}
	command := shellquote.Join("ln", "-s", relative, link)
	if folder := path.Dir(link); folder != "." {
		command = shellquote.Join("mkdir", "-p", folder) + " && " + command
	}
	return "`" + command + "`"
}

// isImported reports whether a file that arrives imports another.
func (v *projectVisit) isImported(file projectFile) bool {
	return slices.ContainsFunc(v.files, func(by projectFile) bool {
		return by.Kept > 0 && slices.ContainsFunc(workspace.Imports(path.Dir(by.File), by.declared), func(i workspace.Import) bool {
			return slices.Contains(v.namesOf(file.File), i.Path)
		})
	})
}

func pathsOf(files []projectFile) string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.File)
	}
	return some(paths, 4)
}

// unreadFiles names the files that an app passes over for another.
func (v *projectVisit) unreadFiles() string {
	if !v.getsSome() && v.Recipe.Workspace.Project != nil {
		return ""
	}
	return pathsOf(slices.DeleteFunc(v.unread(forAllWork), v.isImported))
}

// unreadNested names the files of the subfolders of which none arrives.
func (v *projectVisit) unreadNested() string {
	return pathsOf(slices.DeleteFunc(v.unread(forFolder), func(f projectFile) bool {
		return slices.ContainsFunc(v.files, func(other projectFile) bool { return other.Kept > 0 && path.Dir(other.File) == path.Dir(f.File) })
	}))
}

func (v *projectVisit) unfollowedImports() string {
	return pathsOf(slices.DeleteFunc(slices.Clone(v.files), func(f projectFile) bool { return f.Fate != result.Never || !v.isImported(f) }))
}

package workspace

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Patterns name instruction files. Each is a path, "**/NAME" or "FOLDER/**".
type Patterns []string

// Match reports whether a path in a project is that of an instruction file.
func (p Patterns) Match(at string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		folder, isFolder := strings.CutSuffix(pattern, "**")
		return pattern == at || pattern == "**/"+path.Base(at) || isFolder && strings.HasPrefix(at, folder)
	})
}

// Snapshot is a real project's instruction files, what they import, and each skill's SKILL.md. All paths start at the project's folder.
type Snapshot struct {
	Files map[string][]byte
	// Links lead straight to one of the files, or to a folder of them.
	Links   map[string]string
	LeftOut []result.LeftOutFile
}

// copier takes a Snapshot.
type copier struct {
	Snapshot
	// dir is the project's folder, with no link in its path. root cannot leave it.
	dir      string
	root     *os.Root
	patterns Patterns
	visited  int
	bytes    int
}

// ReadProject takes a snapshot of the project in a folder. It runs nothing, and reads nothing outside that folder.
func ReadProject(dir string, patterns Patterns) (*Snapshot, error) {
	c := &copier{Snapshot: Snapshot{Files: map[string][]byte{}, Links: map[string]string{}}, patterns: patterns}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if c.dir, err = filepath.EvalSymlinks(absolute); err != nil {
		return nil, err
	}
	if c.root, err = os.OpenRoot(c.dir); err != nil {
		return nil, err
	}
	defer c.root.Close()
	if err := c.walk(".", ".", 0); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	maps.DeleteFunc(c.Links, func(_, target string) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(c.Files)), func(at string) bool { return at == target || strings.HasPrefix(at, target+"/") })
	})
	if len(c.Files) == 0 && len(c.LeftOut) > 0 {
		return nil, fmt.Errorf("%s has nothing to audit: %s is left out, since %s", dir, c.LeftOut[0].Path, c.LeftOut[0].Why)
	} else if len(c.Files) == 0 {
		return nil, fmt.Errorf("%s has no instruction file, such as AGENTS.md or CLAUDE.md, and no %s", dir, declaration.SkillFile)
	}
	return &c.Snapshot, nil
}

// walk copies what is wanted of a folder. An app finds that folder under the path seen, after following so many links.
func (c *copier) walk(folder, seen string, links int) error {
	return fs.WalkDir(c.root.FS(), folder, func(at string, entry fs.DirEntry, err error) error {
		as := path.Join(seen, strings.TrimPrefix(at, folder+"/"))
		switch c.visited++; {
		case c.visited > limits.ProjectEntries:
			return fmt.Errorf("the project passes the limit of %d files and folders", limits.ProjectEntries)
		case err != nil:
			c.leaveOut(at, "it cannot be read")
		case at == folder:
		case entry.IsDir() && c.isForeign(at):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			return c.follow(at, as, links)
		case !entry.IsDir() && c.wants(as):
			return c.copy(at)
		}
		return nil
	})
}

// isForeign reports whether a folder holds dependencies, a cache or another repository.
func (c *copier) isForeign(folder string) bool {
	return slices.Contains([]string{".git", ".dyetrace", "node_modules", "vendor"}, path.Base(folder)) ||
		!strings.Contains(folder, "skills/") && slices.ContainsFunc([]string{".git", "pyvenv.cfg", "CACHEDIR.TAG"}, func(sign string) bool {
			_, err := c.root.Lstat(path.Join(folder, sign))
			return err == nil
		})
}

func (c *copier) wants(at string) bool {
	return path.Base(at) == declaration.SkillFile || c.patterns.Match(at) && IsPlain(at)
}

// mayHoldWanted reports whether a folder is one in which apps look for skills or rules, or leads to one.
func (c *copier) mayHoldWanted(folder string) bool {
	return strings.HasPrefix(folder, ".") && strings.Contains(folder+"/", "/skills/") ||
		slices.ContainsFunc(c.patterns, func(pattern string) bool { return strings.HasPrefix(pattern, folder+"/") }) || c.patterns.Match(folder+"/rule.md")
}

// follow keeps a link that leads to something wanted within the project.
func (c *copier) follow(link, as string, links int) error {
	const mostLinks = 3
	if !c.wants(as) && !c.mayHoldWanted(as) {
		return nil
	}
	target, why := c.resolve(link)
	info, err := c.root.Stat(target)
	switch {
	case why != "" || err != nil:
		c.leaveOut(link, cmp.Or(why, "it cannot be read"))
	case info.IsDir() && (target == "." || links == mostLinks || strings.HasPrefix(link, target+"/")):
		c.leaveOut(link, "it is a link to a folder above it")
	case info.IsDir() && IsPlain(link+"/file.md"):
		c.Links[link] = target
		return c.walk(target, as, links+1)
	case info.IsDir() || !c.wants(as):
	case !IsPlain(link) || !IsPlain(target):
		c.leaveOut(link, "it is a link to no Markdown or text file")
	default:
		c.Links[link] = target
		return c.copy(target)
	}
	return nil
}

// resolve is a path without links, or why there is none within the project.
func (c *copier) resolve(at string) (target, why string) {
	full, err := filepath.EvalSymlinks(filepath.Join(c.dir, at))
	if err != nil {
		return "", "it is a link that leads nowhere"
	}
	if target, err = filepath.Rel(c.dir, full); err != nil || !filepath.IsLocal(target) {
		return "", "it is a link that leads out of the project"
	}
	return target, ""
}

// copy takes a file, and those that it imports.
func (c *copier) copy(at string) error {
	info, err := c.root.Stat(at)
	switch _, isCopied := c.Files[at]; {
	case isCopied:
		return nil
	case err != nil || !info.Mode().IsRegular():
		c.leaveOut(at, "it is no regular file")
		return nil //nolint:nilerr // the audit names the file
	case !IsPlain(at) || !utf8.ValidString(at) || strings.ContainsFunc(at, unicode.IsControl):
		c.leaveOut(at, "an app may take it for a config or a program, or its name cannot be written down")
		return nil
	case info.Size() > limits.ProjectFileBytes:
		return fmt.Errorf("%s passes the limit of %d MiB for a file", at, limits.ProjectFileBytes>>20)
	}
	data, err := c.root.ReadFile(at)
	if err != nil {
		return err
	}
	file := declaration.ReadFile(at, data)
	if hazards := Hazards(path.Dir(at), file); len(hazards) > 0 && hazards[0].Kind == RunsAtOnce {
		c.leaveOut(at, hazards[0].String())
		return nil
	}
	c.Files[at], c.bytes = data, c.bytes+len(data)
	if len(c.Files) > limits.ProjectFiles || c.bytes > limits.ProjectBytes {
		return fmt.Errorf("its instruction files and skills pass the limit of %d files or %d MiB", limits.ProjectFiles, limits.ProjectBytes>>20)
	}
	if path.Base(at) == declaration.SkillFile {
		return nil
	}
	return c.copyImports(file)
}

// copyImports leaves out a mention of what the project does not have, since that may be anything.
func (c *copier) copyImports(file declaration.File) error {
	for _, imported := range Imports(path.Dir(file.Path), file) {
		info, err := c.root.Lstat(imported.Path)
		if imported.Leaves() || err != nil || info.IsDir() {
			continue
		}
		switch target, why := c.resolve(imported.Path); {
		case why != "":
			c.leaveOut(imported.Path, why)
		case !IsPlain(imported.Path):
			c.leaveOut(imported.Path, "it is imported, and is no Markdown or text file")
		default:
			if _, isLinked := c.Links[path.Dir(imported.Path)]; target != imported.Path && !isLinked && info.Mode().Type() == fs.ModeSymlink {
				c.Links[imported.Path] = target
			}
			if err := c.copy(target); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) leaveOut(at, why string) {
	if file := (result.LeftOutFile{Path: at, Why: why}); !slices.Contains(c.LeftOut, file) {
		c.LeftOut = append(c.LeftOut, file)
	}
}

package recipe

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
)

// Parts are what a release consists of besides its package.
type Parts struct {
	Packages, PackagesByDate []string
	MCPLibraries             []string
	Runtime                  Runtime
	// Program is nil unless the app is an SDK.
	Program *Program
}

// Runtime has a version of Node.js or of Python, or neither.
type Runtime struct{ Node, Python string }

// Program is the source of a program that uses an SDK.
type Program struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Hash identifies a program by its text.
func (p *Program) Hash() string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(p.Text))) }

// Arch is this machine's processor, as npm calls it.
var Arch = strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

// PackageID names an install in results: the package, and what the study chose of its dependencies.
// PyPI has files for each platform under one name, so there the platform is a part of it.
func (r *Recipe) PackageID() string {
	id := r.Package
	if r.Runtime.Python != "" {
		id = fmt.Sprintf("%s for Python %s on %s-%s", r.Package, r.Runtime.Python, runtime.GOOS, Arch)
	}
	return strings.TrimSpace(id + " " + r.Settings.Chosen())
}

// The forms of an exact package.
var (
	exactOnNPM  = regexp.MustCompile(`^(@[\w.-]+/)?\w[\w.-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	exactOnPyPI = regexp.MustCompile(`^\w[\w.-]*(\[[\w,-]+\])?==\d[\w.+]*$`)
	nodeVersion = regexp.MustCompile(`^(\d+\.\d+\.\d+)?$`)
	// Python's is not exact, because uv may have to take the one that is on the machine.
	pythonVersion = regexp.MustCompile(`^(3\.\d+(\.\d+)?)?$`)
)

// exactForm is the form of an exact package in the recipe's registry, with an example.
func (r *Recipe) exactForm() (pattern *regexp.Regexp, example string) {
	if r.Runtime.Python != "" {
		return exactOnPyPI, "name==1.2.3"
	}
	return exactOnNPM, "name@1.2.3"
}

// checkParts refuses what cannot be installed and started, or not in the same way twice.
func (r *Recipe) checkParts() error {
	switch {
	case (r.Program == nil) == (len(r.Executables) == 0):
		return errors.New("it needs either executables or a program")
	case r.Program != nil && r.Runtime == Runtime{}:
		return errors.New("a program needs a runtime")
	case !nodeVersion.MatchString(r.Runtime.Node) || !pythonVersion.MatchString(r.Runtime.Python):
		return errors.New(`a runtime is an exact release of Node.js, such as "24.23.0", or a version of Python, such as "3.12"`)
	}
	exact, form := r.exactForm()
	for _, pkg := range r.Packages {
		if !exact.MatchString(pkg) {
			return fmt.Errorf("the package %q needs an exact version, as in %q", pkg, form)
		}
	}
	return nil
}

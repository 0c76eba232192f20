package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// The kinds of isolation, strongest first. The first two can seal an app off from the user's files.
const (
	Namespaces   = "namespaces"
	Landlock     = "landlock"
	ProcessGroup = "process-group"
)

// Setting is the environment variable that demands one kind of isolation, or AnySeal.
const Setting = "DYETRACE_ISOLATION"

// AnySeal demands namespaces or, where the system refuses them, Landlock.
const AnySeal = "sealed"

// acceptable lists the kinds of isolation that each value of the Setting allows, best first.
var acceptable = map[string][]string{
	"":           {Namespaces, Landlock, ProcessGroup},
	AnySeal:      {Namespaces, Landlock},
	Namespaces:   {Namespaces},
	Landlock:     {Landlock},
	ProcessGroup: {ProcessGroup},
}

// Opener opens the sandboxes of one study, all with the same isolation. It is safe for concurrent use.
type Opener struct {
	// Isolation is set by Settle.
	Isolation string

	demanded string
	// refusals say why the system rules out each better kind of isolation.
	refusals []string
	warn     func(message string)
	warned   sync.Once
}

// NewOpener reads the Setting. warn is told once if an app starts with less than namespaces for want of them.
func NewOpener(warn func(message string)) (*Opener, error) {
	demanded := os.Getenv(Setting)
	if acceptable[demanded] == nil {
		return nil, fmt.Errorf("%s is %q; set it to %q, %q, %q or %q, or leave it empty for the best that the system allows",
			Setting, demanded, AnySeal, Namespaces, Landlock, ProcessGroup)
	}
	return &Opener{demanded: demanded, warn: warn}, nil
}

// Settle chooses the best isolation that the Setting accepts. It moves on to a weaker one only if the
// system refuses the better one for good. A live model gets no unsealed app unless the Setting says so.
func (o *Opener) Settle(live bool) error {
	for _, isolation := range acceptable[o.demanded] {
		if isolation == ProcessGroup && live && o.demanded == "" {
			return fmt.Errorf("a live model could read your files and send them to its provider, because %s. To allow that, set %s=%s",
				o.why(), Setting, ProcessGroup)
		}
		err := probe(isolation)
		if err == nil {
			o.Isolation = isolation
			return nil
		}
		if !errors.Is(err, errRefused) {
			return fmt.Errorf("the sandbox did not start: %w; try again, or choose another kind with %s", err, Setting)
		}
		o.refusals = append(o.refusals, err.Error())
	}
	return fmt.Errorf("%s is %q, but %s", Setting, o.demanded, o.why())
}

func (o *Opener) why() string { return strings.Join(o.refusals, ", and ") }

// Accepts reports whether a stored run with some isolation meets the Setting.
func (o *Opener) Accepts(isolation string) bool {
	return o.demanded == "" || o.demanded == ProcessGroup || slices.Contains(acceptable[o.demanded], isolation)
}

// Open makes a sandbox.
func (o *Opener) Open(layout Layout) (*Box, error) {
	o.warned.Do(func() {
		switch {
		case len(o.refusals) == 0:
		case o.Isolation == Landlock:
			o.warn(fmt.Sprintf("Landlock confines the apps, because %s.", o.why()))
		default:
			o.warn(fmt.Sprintf("The apps can read your files and reach the network, because %s. To refuse such runs, set %s=%s.", o.why(), Setting, AnySeal))
		}
	})
	box, err := open(layout, o.Isolation)
	if err != nil {
		return nil, fmt.Errorf("the sandbox did not start: %w", err)
	}
	return box, nil
}

// errRefused marks a kind of isolation that this system does not allow, as opposed to a failure that may pass.
var errRefused = errors.New("the system refuses")

// probe reports whether a kind of isolation works here.
func probe(isolation string) error {
	switch {
	case isolation == ProcessGroup:
		return nil
	case runtime.GOOS != "linux":
		return fmt.Errorf("%w %s (only Linux has that)", errRefused, isolation)
	case isolation == Landlock:
		return probeLandlock()
	}
	box, err := open(Layout{Sealed: true}, Namespaces)
	if err == nil {
		box.Discard()
		return nil
	}
	remedy := forbiddingSetting()
	// The kernel says "no space" both for a limit of 0 and for a limit that is reached for the moment.
	if !isDenial(err) && (remedy == "" || !errors.Is(err, syscall.ENOSPC)) {
		return err
	}
	if remedy == "" {
		remedy = "in a container, `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`"
	}
	return fmt.Errorf("%w namespaces (%w; %s allows them)", errRefused, err, remedy)
}

// isDenial reports whether the kernel does not permit something, or does not have it.
func isDenial(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains([]syscall.Errno{syscall.EPERM, syscall.EACCES, syscall.ENOSYS, syscall.EINVAL, syscall.EOPNOTSUPP}, errno)
}

// forbiddingSetting is the command that changes the kernel setting which forbids namespaces, or "" if none does.
func forbiddingSetting() string {
	type setting struct{ name, forbids, allows string }
	var settings []setting
	for _, kind := range []string{"user", "net", "pid", "ipc", "mnt"} {
		settings = append(settings, setting{"user.max_" + kind + "_namespaces", "0", "10000"})
	}
	settings = append(settings,
		setting{"kernel.unprivileged_userns_clone", "0", "1"},
		setting{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"})
	for _, s := range settings {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(s.name, ".", "/")) // not every kernel has each
		if strings.TrimSpace(string(value)) == s.forbids {
			return fmt.Sprintf("`sudo sysctl %s=%s`", s.name, s.allows)
		}
	}
	return ""
}

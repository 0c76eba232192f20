package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/config"
	"github.com/dyetrace/dyetrace/engine/internal/server/record"
)

// Split makes a Server for each of the named servers of a config or, with no name, for all that it has switched on.
// A command or a URL is one server.
func (s Server) Split(names []string, log func(format string, args ...any)) ([]Server, error) {
	names, err := chooseServers(s, names, log)
	if err != nil {
		return nil, err
	}
	return splitServers(s, names)
}

// chooseServers names the servers of a config to record. A command or a URL is one server without a name.
func chooseServers(server Server, names []string, log func(format string, args ...any)) (chosen []string, err error) {
	for _, name := range names {
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	switch {
	case server.Config == "" && len(chosen) > 1:
		return nil, errors.New("several --server need a --config to find them in")
	case server.Config == "":
		return []string{""}, nil
	case len(chosen) > 0:
		return chosen, nil
	}
	file, err := config.Read(server.Config)
	if err != nil {
		return nil, err
	}
	on, off := file.Names()
	if len(on) == 0 {
		return nil, allSwitchedOff(server.Config, off)
	}
	if len(off) > 0 {
		log("%s has switched off %s", server.Config, strings.Join(off, ", "))
	}
	return on, nil
}

func allSwitchedOff(path string, names []string) error {
	return fmt.Errorf("%s has only servers that are switched off: %s; to start one all the same, name it with --server", path, strings.Join(names, ", "))
}

// splitServers makes a Server for each name, with the calls that are meant for it.
func splitServers(server Server, names []string) (all []Server, err error) {
	for _, name := range names {
		one := server
		one.Name = name
		if len(names) > 1 {
			one.Calls = nil
		}
		all = append(all, one)
	}
	if len(names) < 2 {
		return all, nil
	}
	if len(server.Headers) > 0 || server.Transport != "" || server.ClientID != "" {
		return nil, errors.New("--header, --transport and --client-id are for one server; choose it with --server, or put them into the config")
	}
	for _, call := range server.Calls {
		at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(call, name+"/") })
		if at < 0 {
			return nil, fmt.Errorf("--call %s: with several servers, write server/tool, where the server is one of %s", calledTool(call), strings.Join(names, ", "))
		}
		all[at].Calls = append(all[at].Calls, strings.TrimPrefix(call, names[at]+"/"))
	}
	return all, nil
}

// configured reads the server from its config. It needs no name if it is the only one.
func (s Server) configured() (record.Source, string, error) {
	file, err := config.Read(s.Config)
	if err != nil {
		return record.Source{}, "", err
	}
	on, off := file.Names()
	names := slices.Sorted(slices.Values(slices.Concat(on, off)))
	if s.Name == "" && len(on) == 0 {
		return record.Source{}, "", allSwitchedOff(s.Config, off)
	}
	if s.Name == "" && len(names) > 1 {
		return record.Source{}, "", fmt.Errorf("%s has several servers; choose one with --server: %s", s.Config, strings.Join(names, ", "))
	}
	name := cmp.Or(s.Name, names[0])
	source, err := file.Source(name)
	return source, name, err
}

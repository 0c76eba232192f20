package record

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// recorder finds out which protocol eras a server speaks, and records it in the newest.
//
// It opens with server/discover, on which a legacy server may refuse, crash, hang or stay silent.
// A server of both eras may bind a process to the era of its first request. So a recording can take
// several connections. They never overlap, since a server may hold a lock or a port.
type recorder struct {
	Options
	transport string
	dial      func(context.Context) (connection, error)
}

func (r recorder) take(ctx context.Context) (*declaration.Recording, error) {
	if r.Legacy || r.transport == "sse" {
		return r.takeLegacy(ctx)
	}
	c, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	found, err := c.discover(ctx, r.patience())
	switch {
	case err == nil:
		return r.takeModern(ctx, c, found)
	case ctx.Err() != nil, found.rulesOutLegacy(), isSilence(err) && c.conn.starting():
		c.close()
		return nil, err
	case isSilence(err):
		c.close()
		return r.takeAfterSilence(ctx)
	}
	return r.takeAfterFailure(ctx, c, err)
}

// patience is how long a running server may take over a handshake that it may not know.
func (r recorder) patience() time.Duration {
	if r.transport == "stdio" {
		return time.Second
	}
	return 3 * time.Second
}

// patienceAfter also allows for a start like the recorded one. A wrapper such as docker reads a
// request long before the server within it can answer.
func (r recorder) patienceAfter(recording *declaration.Recording) time.Duration {
	return r.patience() + 2*time.Duration(recording.StartupMillis)*time.Millisecond
}

func (r recorder) connect(ctx context.Context) (*client, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	dialled := time.Now()
	conn, err := r.dial(ctx)
	if err != nil {
		return nil, handshakeError{err}
	}
	return &client{Options: r.Options, conn: conn, dialled: dialled}, nil
}

// takeLegacy records over a new connection, which opens with initialize.
func (r recorder) takeLegacy(ctx context.Context) (*declaration.Recording, error) {
	c, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	greeting, err := c.initialize(ctx, r.Timeout)
	if err != nil {
		c.close()
		return nil, handshakeError{err}
	}
	return r.snapshot(ctx, c, declaration.Recording{Initialize: greeting})
}

// takeModern records a server that has answered server/discover, and adds its legacy greeting if it has one.
func (r recorder) takeModern(ctx context.Context, c *client, found discovery) (*declaration.Recording, error) {
	recording, err := r.snapshot(ctx, c, declaration.Recording{Discover: found.greeting})
	if err != nil || found.rulesOutLegacy() {
		return recording, err
	}
	promised := versionsIn(found.greeting.At("supportedVersions")).hasLegacy()
	patience := r.patienceAfter(recording)
	if promised {
		patience = r.Timeout
	}
	greeting, err := r.legacyGreeting(ctx, patience)
	if err != nil && promised && !isRefusal(err) {
		return nil, fmt.Errorf("the server names a legacy protocol version, but initialize failed: %w", err)
	}
	if greeting.Get("protocolVersion").Str < declaration.Modern {
		recording.Initialize = greeting
	}
	return recording, context.Cause(ctx)
}

func (r recorder) legacyGreeting(ctx context.Context, patience time.Duration) (jsondoc.Doc, error) {
	c, err := r.connect(ctx)
	if err != nil {
		return "", err
	}
	defer c.close()
	return c.initialize(ctx, patience)
}

// takeAfterFailure records a server that refused server/discover, or broke on it. Most legacy servers
// refuse and carry on, so the same connection is tried first, which saves a second start.
func (r recorder) takeAfterFailure(ctx context.Context, c *client, failure error) (*declaration.Recording, error) {
	greeting, err := c.initialize(ctx, r.patience())
	if err == nil {
		return r.snapshot(ctx, c, declaration.Recording{Initialize: greeting})
	}
	c.close()
	recording, err := r.takeLegacy(ctx)
	if isHandshakeError(err) && isRefusal(err) && isRefusal(failure) {
		// Either of the two may be the cause.
		return nil, fmt.Errorf("%s, and %w", failure.Error(), err)
	}
	return recording, err
}

// takeAfterSilence records a server that left server/discover unanswered. It is probably legacy,
// but may only have been slow, so it is asked once more when its pace is known.
func (r recorder) takeAfterSilence(ctx context.Context) (*declaration.Recording, error) {
	recording, legacyErr := r.takeLegacy(ctx)
	patience := r.Timeout
	switch {
	case legacyErr == nil:
		patience = r.patienceAfter(recording)
	case isSilence(legacyErr) || !isHandshakeError(legacyErr):
		return nil, legacyErr
	}
	c, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	found, err := c.discover(ctx, patience)
	if legacyErr != nil && err == nil {
		return r.snapshot(ctx, c, declaration.Recording{Discover: found.greeting})
	}
	c.close()
	if legacyErr != nil {
		return nil, legacyErr
	}
	recording.Discover = found.greeting
	return recording, context.Cause(ctx)
}

// snapshot adds the lists and the calls to a recording that has its greeting, and closes the client.
func (r recorder) snapshot(ctx context.Context, c *client, recording declaration.Recording) (*declaration.Recording, error) {
	defer c.close()
	recording.Format, recording.Transport = declaration.RecordingFormat, r.transport
	recording.StartupMillis = time.Since(c.dialled).Milliseconds()
	var err error
	capabilities := cmp.Or(recording.Initialize, recording.Discover).At("capabilities")
	recording.Lists, err = c.listSettled(ctx, capabilities)
	if err == nil && r.As == nil { // every client is given the skills that dyetrace was
		recording.Skills, err = c.listSkills(ctx, capabilities)
	}
	if err != nil {
		return nil, err
	}
	if r.offersTool != nil {
		recording = *recording.EditTools(func(entry jsondoc.Doc) jsondoc.Doc {
			if !r.offersTool(entry.Get("name").Str) {
				return ""
			}
			return entry
		})
	}
	// A recording that cannot be stored must fail before a call has had its effect.
	if recording.Calls = r.Calls; len(r.Calls) > 0 {
		if err := checkRedactable(jsondoc.Of(recording), r.secrets); err != nil {
			return nil, err
		}
	}
	session, isRemote := c.conn.(*remote)
	if isRemote && r.transport == "http" && !c.modern && r.Elicitation {
		defer session.listen(ctx, r.patience(), c.serve)()
	}
	recording.Calls, err = c.callTools(ctx, recording.Server("").Items[declaration.Tools])
	if err != nil {
		return nil, err
	}
	return &recording, nil
}

/* The lease loop of one slot: it asks for a task, does it, and reports. To the coordinator each
 * slot is a worker. */
#pragma once

#include "worker/runner.h"
#include "worker/uplink.h"

/* What a slot tells its worker, on the loop. */
struct slot_events {
    void (*on_change)(void *data);  /* it took or ended a task, or its farewell was answered */
    void (*on_silence)(void *data); /* the connection seems dead */
    void (*on_refusal)(GError *error, void *data); /* takes the error */
    void *data;
};

struct slot {
    char *name;
    const char *machine; /* may be NULL */
    const struct slot_events *events;
    struct runner runner;

    struct session session;
    uv_timer_t timer; /* the next step, unless a reply or a job's end comes first */
    uint64_t heartbeat_ms;
    uint64_t replies_before; /* how many the connection had brought when it last spoke */
    bool is_leaving;

    /* The lease. With an outcome, it waits to be acknowledged. */
    struct digest key;
    json_int_t epoch;
    char *label;
    json_t *outcome;
};

/* Set the name, the events, and the runner's job function, cache and limits first. */
void slot_start(struct slot *slot, struct uplink *uplink, uv_loop_t *loop);
/* Tells the coordinator all that it is doing, if the uplink is connected. */
void slot_speak(struct slot *slot);
/* Cancels its job, and hands the task back. */
void slot_leave(struct slot *slot);
/* Whether it has left, and the coordinator has yet to answer. */
bool slot_awaits_farewell(const struct slot *slot);

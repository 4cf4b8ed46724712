// The events that a group waits for.
// Oclgrind stops a kernel that waits for no event.
//@ except: Oclgrind
//@ checks: default,race

//@ test one copy was never begun: half_begun 4/4 a=iota[8] both=0
//@ test both were: half_begun 4/4 a=iota[8] both=1
kernel void half_begun(global int *a, int both)
{
    local int low[4], high[4];
    event_t first = async_work_group_copy(low, a, 4, 0), second = 0;
    if (both)
        second = async_work_group_copy(high, a + 4, 4, 0);
    wait_group_events(1, &first);
    wait_group_events(1, &second); //@ here: race "no async copy has returned"
}

//@ test each waits for another: disagree 4/4 a=iota[8]
kernel void disagree(global int *a)
{
    local int low[4], high[4];
    event_t copies[2];
    copies[0] = async_work_group_copy(low, a, 4, 0);
    copies[1] = async_work_group_copy(high, a + 4, 4, 0);
    wait_group_events(1, &copies[get_local_id(0) % 2]); //@ here: barrier "argument 1"
    wait_group_events(2, copies); //@ here: race "waited for already"
}

/* Every OpenCL function that passes through us, as rows for the macros that the includer defines:
 *
 *   STATUS(name, parameters, arguments)              returns a status
 *   OBJECT(type, name, parameters, arguments)        returns something else, and sets *status
 *   COMMAND(name, wait, parameters, arguments, does) enqueues; command.h has the ways to wait
 *   MAPPING(name, parameters, arguments, does)       enqueues, and returns a pointer
 *   POINTER(name, parameters, arguments)             returns a pointer and no status
 *   NOTHING(name, parameters, arguments)
 *
 * `does` gives members of the command, through the macros of intercept/hooks.c.
 *
 * This file is included once for each use, so it has no guard. */

#define INFO size_t size, void *value, size_t *size_ret
#define INFO_ size, value, size_ret
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
#define EVENTS_ waits, wait_list, event
#define QUEUE cl_command_queue queue
#define DEVICES cl_uint count, const cl_device_id *devices
#define ON_BUILD void(CL_CALLBACK * notify)(cl_program, void *), void *data
#define ON_ERROR void(CL_CALLBACK * notify)(const char *, const void *, size_t, void *), void *data
#define SIZES const size_t *

/* clang-format off */
STATUS(clGetPlatformIDs, (cl_uint room, cl_platform_id *found, cl_uint *count), (room, found, count))
STATUS(clGetPlatformInfo, (cl_platform_id platform, cl_platform_info name, INFO), (platform, name, INFO_))
STATUS(clGetDeviceIDs, (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *found, cl_uint *count), (platform, type, room, found, count))
STATUS(clGetDeviceInfo, (cl_device_id device, cl_device_info name, INFO), (device, name, INFO_))
STATUS(clCreateSubDevices, (cl_device_id device, const cl_device_partition_property *how, cl_uint room, cl_device_id *made, cl_uint *count), (device, how, room, made, count))
STATUS(clRetainDevice, (cl_device_id device), (device))
STATUS(clReleaseDevice, (cl_device_id device), (device))
POINTER(clGetExtensionFunctionAddress, (const char *name), (name))
POINTER(clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform, const char *name), (platform, name))

OBJECT(cl_context, clCreateContext, (const cl_context_properties *properties, DEVICES, ON_ERROR, cl_int *status), (properties, count, devices, notify, data, status))
OBJECT(cl_context, clCreateContextFromType, (const cl_context_properties *properties, cl_device_type type, ON_ERROR, cl_int *status), (properties, type, notify, data, status))
STATUS(clRetainContext, (cl_context context), (context))
STATUS(clReleaseContext, (cl_context context), (context))
STATUS(clSetContextDestructorCallback, (cl_context context, void(CL_CALLBACK *notify)(cl_context, void *), void *data), (context, notify, data))
STATUS(clGetContextInfo, (cl_context context, cl_context_info name, INFO), (context, name, INFO_))

OBJECT(cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status), (context, device, properties, status))
OBJECT(cl_command_queue, clCreateCommandQueueWithProperties, (cl_context context, cl_device_id device, const cl_queue_properties *properties, cl_int *status), (context, device, properties, status))
STATUS(clRetainCommandQueue, (QUEUE), (queue))
STATUS(clReleaseCommandQueue, (QUEUE), (queue))
STATUS(clGetCommandQueueInfo, (QUEUE, cl_command_queue_info name, INFO), (queue, name, INFO_))
STATUS(clSetCommandQueueProperty, (QUEUE, cl_command_queue_properties properties, cl_bool enable, cl_command_queue_properties *before), (queue, properties, enable, before))
STATUS(clSetDefaultDeviceCommandQueue, (cl_context context, cl_device_id device, QUEUE), (context, device, queue))
STATUS(clFlush, (QUEUE), (queue))
STATUS(clFinish, (QUEUE), (queue))

OBJECT(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status), (context, flags, size, host, status))
OBJECT(cl_mem, clCreateBufferWithProperties, (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size, void *host, cl_int *status), (context, properties, flags, size, host, status))
OBJECT(cl_mem, clCreateSubBuffer, (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *status), (buffer, flags, type, region, status))
OBJECT(cl_mem, clCreateImage, (cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape, void *host, cl_int *status), (context, flags, format, shape, host, status))
OBJECT(cl_mem, clCreateImageWithProperties, (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape, void *host, cl_int *status), (context, properties, flags, format, shape, host, status))
OBJECT(cl_mem, clCreateImage2D, (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height, size_t row, void *host, cl_int *status), (context, flags, format, width, height, row, host, status))
OBJECT(cl_mem, clCreateImage3D, (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height, size_t depth, size_t row, size_t slice, void *host, cl_int *status), (context, flags, format, width, height, depth, row, slice, host, status))
OBJECT(cl_mem, clCreatePipe, (cl_context context, cl_mem_flags flags, cl_uint size, cl_uint count, const cl_pipe_properties *properties, cl_int *status), (context, flags, size, count, properties, status))
OBJECT(cl_mem, clCreateFromGLBuffer, (cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int *status), (context, flags, buffer, status))
OBJECT(cl_mem, clCreateFromGLRenderbuffer, (cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int *status), (context, flags, buffer, status))
OBJECT(cl_mem, clCreateFromGLTexture, (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *status), (context, flags, target, level, texture, status))
OBJECT(cl_mem, clCreateFromGLTexture2D, (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *status), (context, flags, target, level, texture, status))
OBJECT(cl_mem, clCreateFromGLTexture3D, (cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *status), (context, flags, target, level, texture, status))
OBJECT(cl_mem, clCreateFromEGLImageKHR, (cl_context context, CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags, const cl_egl_image_properties_khr *properties, cl_int *status), (context, display, image, flags, properties, status))
STATUS(clRetainMemObject, (cl_mem memory), (memory))
STATUS(clReleaseMemObject, (cl_mem memory), (memory))
STATUS(clSetMemObjectDestructorCallback, (cl_mem memory, void(CL_CALLBACK *notify)(cl_mem, void *), void *data), (memory, notify, data))
STATUS(clGetMemObjectInfo, (cl_mem memory, cl_mem_info name, INFO), (memory, name, INFO_))
STATUS(clGetImageInfo, (cl_mem image, cl_image_info name, INFO), (image, name, INFO_))
STATUS(clGetPipeInfo, (cl_mem pipe, cl_pipe_info name, INFO), (pipe, name, INFO_))
STATUS(clGetSupportedImageFormats, (cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room, cl_image_format *found, cl_uint *count), (context, flags, type, room, found, count))
POINTER(clSVMAlloc, (cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment), (context, flags, size, alignment))
NOTHING(clSVMFree, (cl_context context, void *pointer), (context, pointer))

OBJECT(cl_sampler, clCreateSampler, (cl_context context, cl_bool normalised, cl_addressing_mode addressing, cl_filter_mode filter, cl_int *status), (context, normalised, addressing, filter, status))
OBJECT(cl_sampler, clCreateSamplerWithProperties, (cl_context context, const cl_sampler_properties *properties, cl_int *status), (context, properties, status))
STATUS(clRetainSampler, (cl_sampler sampler), (sampler))
STATUS(clReleaseSampler, (cl_sampler sampler), (sampler))
STATUS(clGetSamplerInfo, (cl_sampler sampler, cl_sampler_info name, INFO), (sampler, name, INFO_))

OBJECT(cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count, const char **strings, SIZES lengths, cl_int *status), (context, count, strings, lengths, status))
OBJECT(cl_program, clCreateProgramWithBinary, (cl_context context, DEVICES, SIZES lengths, const unsigned char **binaries, cl_int *statuses, cl_int *status), (context, count, devices, lengths, binaries, statuses, status))
OBJECT(cl_program, clCreateProgramWithIL, (cl_context context, const void *code, size_t size, cl_int *status), (context, code, size, status))
OBJECT(cl_program, clCreateProgramWithBuiltInKernels, (cl_context context, DEVICES, const char *names, cl_int *status), (context, count, devices, names, status))
STATUS(clRetainProgram, (cl_program program), (program))
STATUS(clReleaseProgram, (cl_program program), (program))
STATUS(clSetProgramReleaseCallback, (cl_program program, ON_BUILD), (program, notify, data))
STATUS(clSetProgramSpecializationConstant, (cl_program program, cl_uint id, size_t size, const void *value), (program, id, size, value))
STATUS(clBuildProgram, (cl_program program, DEVICES, const char *options, ON_BUILD), (program, count, devices, options, notify, data))
STATUS(clCompileProgram, (cl_program program, DEVICES, const char *options, cl_uint header_count, const cl_program *headers, const char **names, ON_BUILD), (program, count, devices, options, header_count, headers, names, notify, data))
OBJECT(cl_program, clLinkProgram, (cl_context context, DEVICES, const char *options, cl_uint input_count, const cl_program *inputs, ON_BUILD, cl_int *status), (context, count, devices, options, input_count, inputs, notify, data, status))
STATUS(clGetProgramInfo, (cl_program program, cl_program_info name, INFO), (program, name, INFO_))
STATUS(clGetProgramBuildInfo, (cl_program program, cl_device_id device, cl_program_build_info name, INFO), (program, device, name, INFO_))

OBJECT(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status), (program, name, status))
STATUS(clCreateKernelsInProgram, (cl_program program, cl_uint room, cl_kernel *made, cl_uint *count), (program, room, made, count))
OBJECT(cl_kernel, clCloneKernel, (cl_kernel kernel, cl_int *status), (kernel, status))
STATUS(clRetainKernel, (cl_kernel kernel), (kernel))
STATUS(clReleaseKernel, (cl_kernel kernel), (kernel))
STATUS(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value), (kernel, index, size, value))
STATUS(clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void *pointer), (kernel, index, pointer))
STATUS(clSetKernelExecInfo, (cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value), (kernel, name, size, value))
STATUS(clGetKernelInfo, (cl_kernel kernel, cl_kernel_info name, INFO), (kernel, name, INFO_))
STATUS(clGetKernelArgInfo, (cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, INFO), (kernel, index, name, INFO_))
STATUS(clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, INFO), (kernel, device, name, INFO_))
STATUS(clGetKernelSubGroupInfo, (cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name, size_t input_size, const void *input, INFO), (kernel, device, name, input_size, input, INFO_))

OBJECT(cl_event, clCreateUserEvent, (cl_context context, cl_int *status), (context, status))
OBJECT(cl_event, clCreateEventFromGLsyncKHR, (cl_context context, cl_GLsync sync, cl_int *status), (context, sync, status))
OBJECT(cl_event, clCreateEventFromEGLSyncKHR, (cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display, cl_int *status), (context, sync, display, status))
STATUS(clSetUserEventStatus, (cl_event event, cl_int state), (event, state))
STATUS(clSetEventCallback, (cl_event event, cl_int state, void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data), (event, state, notify, data))
STATUS(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
STATUS(clRetainEvent, (cl_event event), (event))
STATUS(clReleaseEvent, (cl_event event), (event))
STATUS(clGetEventInfo, (cl_event event, cl_event_info name, INFO), (event, name, INFO_))
STATUS(clGetEventProfilingInfo, (cl_event event, cl_profiling_info name, INFO), (event, name, INFO_))

STATUS(clEnqueueNDRangeKernel, (QUEUE, cl_kernel kernel, cl_uint dimensions, SIZES offset, SIZES global, SIZES local, EVENTS), (queue, kernel, dimensions, offset, global, local, EVENTS_))
STATUS(clEnqueueTask, (QUEUE, cl_kernel kernel, EVENTS), (queue, kernel, EVENTS_))
STATUS(clEnqueueMarker, (QUEUE, cl_event *event), (queue, event))
STATUS(clEnqueueBarrier, (QUEUE), (queue))
STATUS(clEnqueueWaitForEvents, (QUEUE, cl_uint count, const cl_event *events), (queue, count, events))
COMMAND(clEnqueueMarkerWithWaitList, NO_WAIT, (QUEUE, EVENTS), (queue, EVENTS_),
    DOES(ACTION_MARKER))
COMMAND(clEnqueueBarrierWithWaitList, NO_WAIT, (QUEUE, EVENTS), (queue, EVENTS_),
    DOES(ACTION_BARRIER))
COMMAND(clEnqueueNativeKernel, NO_WAIT, (QUEUE, void(CL_CALLBACK *function)(void *), void *block, size_t size, cl_uint count, const cl_mem *buffers, const void **places, EVENTS), (queue, function, block, size, count, buffers, places, EVENTS_),
    DOES(ACTION_NATIVE, .object_count = count, .objects = buffers))
COMMAND(clEnqueueReadBuffer, blocks ? WAIT : NO_WAIT, (QUEUE, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host, EVENTS), (queue, buffer, blocks, offset, size, host, EVENTS_),
    COPIES(area_of_buffer(buffer, offset, size), area_of_pointer(host, size)))
COMMAND(clEnqueueWriteBuffer, blocks ? WAIT_FOR_COPY : NO_WAIT, (QUEUE, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host, EVENTS), (queue, buffer, blocks, offset, size, host, EVENTS_),
    COPIES(area_of_pointer(host, size), area_of_buffer(buffer, offset, size)))
COMMAND(clEnqueueReadBufferRect, blocks ? WAIT : NO_WAIT, (QUEUE, cl_mem buffer, cl_bool blocks, SIZES at, SIZES host_at, SIZES region, size_t row, size_t slice, size_t host_row, size_t host_slice, void *host, EVENTS), (queue, buffer, blocks, at, host_at, region, row, slice, host_row, host_slice, host, EVENTS_),
    COPIES(area_of_buffer_box(buffer, at, region, row, slice), area_of_pointer_box(host, host_at, region, host_row, host_slice)))
COMMAND(clEnqueueWriteBufferRect, blocks ? WAIT_FOR_COPY : NO_WAIT, (QUEUE, cl_mem buffer, cl_bool blocks, SIZES at, SIZES host_at, SIZES region, size_t row, size_t slice, size_t host_row, size_t host_slice, const void *host, EVENTS), (queue, buffer, blocks, at, host_at, region, row, slice, host_row, host_slice, host, EVENTS_),
    COPIES(area_of_pointer_box(host, host_at, region, host_row, host_slice), area_of_buffer_box(buffer, at, region, row, slice)))
COMMAND(clEnqueueReadImage, blocks ? WAIT : NO_WAIT, (QUEUE, cl_mem image, cl_bool blocks, SIZES at, SIZES region, size_t row, size_t slice, void *host, EVENTS), (queue, image, blocks, at, region, row, slice, host, EVENTS_),
    COPIES(area_of_image(image, at, region), area_of_pixels_at(host, image, region, row, slice)))
COMMAND(clEnqueueWriteImage, blocks ? WAIT_FOR_COPY : NO_WAIT, (QUEUE, cl_mem image, cl_bool blocks, SIZES at, SIZES region, size_t row, size_t slice, const void *host, EVENTS), (queue, image, blocks, at, region, row, slice, host, EVENTS_),
    COPIES(area_of_pixels_at(host, image, region, row, slice), area_of_image(image, at, region)))
COMMAND(clEnqueueFillBuffer, NO_WAIT, (QUEUE, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENTS), (queue, buffer, pattern, pattern_size, offset, size, EVENTS_),
    DOES(ACTION_FILL, .to = area_of_buffer(buffer, offset, size)))
COMMAND(clEnqueueFillImage, NO_WAIT, (QUEUE, cl_mem image, const void *colour, SIZES at, SIZES region, EVENTS), (queue, image, colour, at, region, EVENTS_),
    DOES(ACTION_FILL, .to = area_of_image(image, at, region)))
COMMAND(clEnqueueCopyBuffer, NO_WAIT, (QUEUE, cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t size, EVENTS), (queue, from, to, from_at, to_at, size, EVENTS_),
    COPIES(area_of_buffer(from, from_at, size), area_of_buffer(to, to_at, size)))
COMMAND(clEnqueueCopyBufferRect, NO_WAIT, (QUEUE, cl_mem from, cl_mem to, SIZES from_at, SIZES to_at, SIZES region, size_t from_row, size_t from_slice, size_t to_row, size_t to_slice, EVENTS), (queue, from, to, from_at, to_at, region, from_row, from_slice, to_row, to_slice, EVENTS_),
    COPIES(area_of_buffer_box(from, from_at, region, from_row, from_slice), area_of_buffer_box(to, to_at, region, to_row, to_slice)))
COMMAND(clEnqueueCopyImage, NO_WAIT, (QUEUE, cl_mem from, cl_mem to, SIZES from_at, SIZES to_at, SIZES region, EVENTS), (queue, from, to, from_at, to_at, region, EVENTS_),
    COPIES(area_of_image(from, from_at, region), area_of_image(to, to_at, region)))
COMMAND(clEnqueueCopyImageToBuffer, NO_WAIT, (QUEUE, cl_mem from, cl_mem to, SIZES from_at, SIZES region, size_t to_at, EVENTS), (queue, from, to, from_at, region, to_at, EVENTS_),
    COPIES(area_of_image(from, from_at, region), area_of_pixels_in(to, to_at, from, region)))
COMMAND(clEnqueueCopyBufferToImage, NO_WAIT, (QUEUE, cl_mem from, cl_mem to, size_t from_at, SIZES to_at, SIZES region, EVENTS), (queue, from, to, from_at, to_at, region, EVENTS_),
    COPIES(area_of_pixels_in(from, from_at, to, region), area_of_image(to, to_at, region)))
MAPPING(clEnqueueMapBuffer, (QUEUE, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *status), (queue, buffer, blocks, flags, offset, size, EVENTS_, status),
    MAPS(area_of_buffer(buffer, offset, size)))
MAPPING(clEnqueueMapImage, (QUEUE, cl_mem image, cl_bool blocks, cl_map_flags flags, SIZES at, SIZES region, size_t *row, size_t *slice, EVENTS, cl_int *status), (queue, image, blocks, flags, at, region, row, slice, EVENTS_, status),
    MAPS_IMAGE(area_of_image(image, at, region)))
COMMAND(clEnqueueUnmapMemObject, NO_WAIT, (QUEUE, cl_mem memory, void *host, EVENTS), (queue, memory, host, EVENTS_),
    DOES(ACTION_UNMAP, .mapped = host, .object_count = 1, .objects = &memory))
COMMAND(clEnqueueMigrateMemObjects, NO_WAIT, (QUEUE, cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags, EVENTS), (queue, count, objects, flags, EVENTS_),
    DOES(ACTION_MIGRATE, .discards = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, .object_count = count, .objects = objects))
COMMAND(clEnqueueAcquireGLObjects, NO_WAIT, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    DOES(ACTION_OTHER, .object_count = count, .objects = objects))
COMMAND(clEnqueueReleaseGLObjects, NO_WAIT, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    DOES(ACTION_HANDOVER, .object_count = count, .objects = objects))
COMMAND(clEnqueueAcquireEGLObjectsKHR, NO_WAIT, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    DOES(ACTION_OTHER, .object_count = count, .objects = objects))
COMMAND(clEnqueueReleaseEGLObjectsKHR, NO_WAIT, (QUEUE, cl_uint count, const cl_mem *objects, EVENTS), (queue, count, objects, EVENTS_),
    DOES(ACTION_HANDOVER, .object_count = count, .objects = objects))
COMMAND(clEnqueueSVMFree, NO_WAIT, (QUEUE, cl_uint count, void *pointers[], void(CL_CALLBACK *release)(cl_command_queue, cl_uint, void *[], void *), void *data, EVENTS), (queue, count, pointers, release, data, EVENTS_),
    DOES(ACTION_FREE, .object_count = count, .pointers = pointers))
COMMAND(clEnqueueSVMMemcpy, blocks ? WAIT_FOR_COPY : NO_WAIT, (QUEUE, cl_bool blocks, void *to, const void *from, size_t size, EVENTS), (queue, blocks, to, from, size, EVENTS_),
    SVM(COPIES(area_of_pointer(from, size), area_of_pointer(to, size))))
COMMAND(clEnqueueSVMMemFill, NO_WAIT, (QUEUE, void *to, const void *pattern, size_t pattern_size, size_t size, EVENTS), (queue, to, pattern, pattern_size, size, EVENTS_),
    SVM(DOES(ACTION_FILL, .to = area_of_pointer(to, size))))
COMMAND(clEnqueueSVMMap, blocks ? WAIT : NO_WAIT, (QUEUE, cl_bool blocks, cl_map_flags flags, void *pointer, size_t size, EVENTS), (queue, blocks, flags, pointer, size, EVENTS_),
    SVM(MAPS(area_of_pointer(pointer, size)), .mapped = pointer))
COMMAND(clEnqueueSVMUnmap, NO_WAIT, (QUEUE, void *pointer, EVENTS), (queue, pointer, EVENTS_),
    SVM(DOES(ACTION_UNMAP, .mapped = pointer)))
COMMAND(clEnqueueSVMMigrateMem, NO_WAIT, (QUEUE, cl_uint count, const void **pointers, SIZES sizes, cl_mem_migration_flags flags, EVENTS), (queue, count, pointers, sizes, flags, EVENTS_),
    SVM(DOES(ACTION_MIGRATE, .discards = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, .object_count = count, .pointers = (void *const *)pointers, .sizes = sizes)))
/* clang-format on */

#undef STATUS
#undef OBJECT
#undef COMMAND
#undef MAPPING
#undef POINTER
#undef NOTHING

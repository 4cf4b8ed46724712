#include "scenes.h"

struct host host;

const cl_event *list_of(cl_event event, cl_event *room)
{
    *room = event;
    return event ? room : NULL;
}

cl_mem new_image(void)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
    return MAKE(clCreateImage, host.context, CL_MEM_COPY_HOST_PTR, &format, &shape,
                (int[WORDS]){0});
}

bool lacks(bool is_missing, const char *what)
{
    if (is_missing)
        printf("the device lacks %s", what);
    return is_missing;
}

static cl_bitfield device_bits(cl_device_info name)
{
    cl_bitfield bits = 0;
    clGetDeviceInfo(host.device, name, sizeof bits, &bits, NULL);
    return bits;
}

bool lacks_images(void)
{
    return lacks(!device_bits(CL_DEVICE_IMAGE_SUPPORT), "images");
}

bool lacks_svm(cl_device_svm_capabilities capability)
{
    return lacks(!(device_bits(CL_DEVICE_SVM_CAPABILITIES) & capability), "this SVM");
}

bool lacks_out_of_order(void)
{
    return lacks(
        !(device_bits(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        "out-of-order queues");
}

bool is_oclgrind(void)
{
    char name[64] = "";
    clGetDeviceInfo(host.device, CL_DEVICE_NAME, sizeof name, name, NULL);
    return strstr(name, "Oclgrind");
}

/* Prints "NAME: " for each scene, and then why it was skipped, if it was. */
int main(int count, char **names)
{
    host = host_open();
    for (int i = 1; i < count; i++) {
        const struct scene *scene = scenes;
        while (scene->name && strcmp(scene->name, names[i]) != 0)
            scene++;
        if (!scene->name)
            host_die("there is no scene %s", names[i]);
        printf("%s: ", scene->name);
        scene->play();
        puts("");
        fflush(stdout);
    }
    host_close(&host);
}
